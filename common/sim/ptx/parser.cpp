// The structure of a module: functions, their scopes and statements, and source locations.
#include <array>
#include <utility>

#include "sim/ptx/grammar.h"
#include "sim/ptx/lexer.h"
#include "sim/ptx/module.h"

namespace sim::ptx {
namespace {

class Parser {
public:
    explicit Parser(std::string_view text) : lexer_(text) {}

    Module parseModule() && {
        while (!lexer_.at(Token::kEnd)) {
            parseTopLevel();
        }
        return std::move(module_);
    }

private:
    using Position = std::array<int, 3>;  // file, line, column

    [[nodiscard]] bool atVariable() const {
        return lexer_.at(Token::kDirective) && spaceNamed(lexer_.peek().text.substr(1));
    }

    void parseTopLevel() {
        if (lexer_.accept(".version") || lexer_.accept(".target")) {
            do {
                module_.isDebug = lexer_.take().text == "debug" || module_.isDebug;
            } while (lexer_.accept(","));
        } else if (lexer_.accept(".address_size")) {
            if (lexer_.integer() != 64) {
                lexer_.fail("only 64-bit addresses are supported");
            }
        } else if (lexer_.accept(".file")) {
            const int index = static_cast<int>(lexer_.integer());
            module_.files[index] = lexer_.quoted();
            while (lexer_.accept(",")) {
                lexer_.integer();
            }
        } else if (lexer_.accept(".section")) {
            parseSection();
        } else {
            parseDefinition();
        }
    }

    void parseSection() {
        std::string& text = module_.sections[std::string(lexer_.take().text)];
        lexer_.skipPast("{");
        const char* begin = lexer_.peek().text.data();
        while (!lexer_.at("}")) {
            lexer_.take();
        }
        text.append(begin, static_cast<std::size_t>(lexer_.take().text.data() - begin));
    }

    void parseDefinition() {
        const bool isExtern = lexer_.accept(".extern");
        Linkage linkage = lexer_.accept(".visible") ? Linkage::kVisible : Linkage::kPrivate;
        if (lexer_.accept(".weak") || lexer_.accept(".common")) {
            linkage = Linkage::kWeak;
        }
        if (lexer_.at(".entry") || lexer_.at(".func")) {
            Function function = parseFunction();
            if (function.hasBody) {
                module_.definitions[function.name] = linkage;
            }
            Function& entry = module_.functions[function.name];
            if (!entry.hasBody) {
                entry = std::move(function);
            }
        } else if (atVariable()) {
            Variable variable = parseVariable(lexer_);
            variable.isExtern = isExtern;
            lexer_.expect(";");
            if (!isExtern) {
                module_.definitions[variable.name] = linkage;
            }
            if (!isExtern || module_.definitions.count(variable.name) == 0) {
                module_.variables[variable.name] = variable;
            }
        } else if (lexer_.at(Token::kDirective)) {
            lexer_.skipPast(";");  // Whatever uses it will name a symbol that is not there.
        } else {
            lexer_.fail("expected a directive");
        }
    }

    std::vector<Variable> parseParameters() {
        std::vector<Variable> parameters;
        if (!lexer_.accept("(") || lexer_.accept(")")) {
            return parameters;
        }
        do {
            parameters.push_back(parseVariable(lexer_));
        } while (lexer_.accept(","));
        lexer_.expect(")");
        return parameters;
    }

    // x, y and z, of which the last two may be left out.
    std::vector<std::uint64_t> parseBlockShape() {
        std::vector<std::uint64_t> sides;
        do {
            sides.push_back(lexer_.integer());
        } while (lexer_.accept(","));
        sides.resize(3, 1);
        return sides;
    }

    Function parseFunction() {
        Function function;
        function.isKernel = lexer_.take().text == ".entry";
        function.results = parseParameters();
        function.name = lexer_.word();
        function.parameters = parseParameters();
        while (!lexer_.at("{") && !lexer_.at(";")) {
            if (lexer_.accept(".maxntid")) {
                const std::vector<std::uint64_t> sides = parseBlockShape();
                function.maxThreads = sides[0] * sides[1] * sides[2];
            } else if (lexer_.accept(".reqntid")) {
                function.requiredBlock = parseBlockShape();
            } else if (lexer_.accept(".pragma")) {
                lexer_.skipPast(";");
            } else {
                lexer_.take();
            }
        }
        function.hasBody = lexer_.take().text == "{";
        if (function.hasBody) {
            parseBody(function);
        }
        return function;
    }

    void parseBody(Function& function) {
        location_ = -1;
        function.scopes.emplace_back();
        for (int scope = 0; scope >= 0;) {
            if (lexer_.accept("{")) {
                function.scopes.emplace_back().parent = scope;
                scope = static_cast<int>(function.scopes.size()) - 1;
            } else if (lexer_.accept("}")) {
                scope = function.scopes[scope].parent;
            } else if (lexer_.at(Token::kDirective)) {
                parseDeclaration(function.scopes[scope]);
            } else if (!lexer_.accept(";")) {
                parseLabelOrStatement(function, scope);
            }
        }
    }

    void parseDeclaration(Scope& scope) {
        if (lexer_.accept(".loc")) {
            parseLocation();
        } else if (lexer_.accept(".reg")) {
            const bool arePredicates = lexer_.at(".pred");
            while (lexer_.at(Token::kDirective)) {
                lexer_.take();
            }
            do {
                Registers& registers = scope.registers[lexer_.word()];
                registers.arePredicates = arePredicates;
                if (lexer_.accept("<")) {
                    registers.count = lexer_.integer();
                    lexer_.expect(">");
                }
            } while (lexer_.accept(","));
        } else if (atVariable()) {
            const Variable variable = parseVariable(lexer_);
            scope.variables[variable.name] = variable;
        } else if (lexer_.accept(".pragma")) {
            isInRolledLoop_ = lexer_.peek().text.find("nounroll") != std::string_view::npos;
            lexer_.skipPast(";");
        } else {
            lexer_.skipPast(";");  // .callprototype, .calltargets
        }
    }

    void parseLabelOrStatement(Function& function, int scope) {
        Statement statement;
        if (lexer_.accept("@")) {
            Operand& guard = statement.guard.emplace();
            guard.isNegated = lexer_.accept("!");
            guard.name = lexer_.word();
        }
        statement.opcode = lexer_.word();
        if (lexer_.accept(":")) {
            defineLabel(function, function.scopes[scope], statement.opcode);
            return;
        }
        while (lexer_.at(Token::kDirective)) {
            statement.opcode += lexer_.take().text;
        }
        try {
            statement.operands = parseOperands(lexer_);
        } catch (const ParseError&) {
            statement.isUnderstood = false;  // It matters only if a thread gets here.
        }
        lexer_.skipPast(";");
        statement.scope = scope;
        statement.location = location_;
        statement.isGlue = isGlue_;
        statement.startsRolledLoop = std::exchange(isInRolledLoop_, false);
        function.statements.push_back(std::move(statement));
    }

    void defineLabel(const Function& function, Scope& scope, const std::string& name) {
        if (lexer_.accept(".branchtargets")) {
            do {
                scope.branchTargets[name].push_back(lexer_.word());
            } while (lexer_.accept(","));
        } else {
            scope.labels[name] = static_cast<std::uint32_t>(function.statements.size());
        }
    }

    Position parsePosition() {
        Position position{};
        for (int& part : position) {
            part = static_cast<int>(lexer_.integer());
        }
        return position;
    }

    // `inlined_at` repeats the position of an earlier .loc, which may itself be inlined.
    void parseLocation() {
        const Position position = parsePosition();
        Location location{position[0], position[1]};
        while (lexer_.accept(",")) {
            if (lexer_.accept("inlined_at")) {
                const Position caller = parsePosition();
                const auto known = latest_.find(caller);
                location.inlinedAt =
                    known != latest_.end() ? known->second : record({caller[0], caller[1]});
            } else {
                lexer_.expect("function_name");
                location.inlinedName = lexer_.word();
                if (lexer_.accept("+")) {
                    lexer_.integer();
                }
            }
        }
        isGlue_ = position[1] == 0 || position[2] == 0;
        // Line 0 marks code that belongs to no one line. The line before it is the best guess.
        if (location.line != 0) {
            location_ = latest_[position] = record(location);
        }
    }

    int record(const Location& location) {
        module_.locations.push_back(location);
        return static_cast<int>(module_.locations.size()) - 1;
    }

    Lexer lexer_;
    Module module_;
    std::map<Position, int> latest_;
    int location_ = -1;
    bool isGlue_ = false;
    bool isInRolledLoop_ = false;
};

}  // namespace

Module parse(std::string_view text) {
    return Parser(text).parseModule();
}

}  // namespace sim::ptx
