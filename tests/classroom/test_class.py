"""`make class` as an instructor runs it. Compiling is slow, so the rest is in proof_*.py."""

import json
import os
import socket
from pathlib import Path

from support import BUILD, EAT_MEMORY, ROOT, ScratchTest, doing, make_class, reference, write

from classroom.sandbox import mounts

RUBRIC = {"format": 1, "lab": 0, "secret_seed": 7310429561, "parts": {"edges": {"points": 10}}}


class ClassTest(ScratchTest):
    def test_the_sandbox_hides_and_limits_and_nothing_is_graded_twice(self):
        write(self.folder, {"rubric.json": json.dumps(RUBRIC), "home/key": "x"})
        write(self.folder, {"course.ini": "[limits]\nmemory_mb = 600\ndisk_mb = 64"})
        lab = ROOT / "labs/lab0_vector_add"
        secrets = [self.folder / name for name in ("rubric.json", "home/key", "in", self.dest.name)]
        secrets += [ROOT / "solutions", lab / "harness/gold.cpp", lab / "vector_add.cu"]
        secrets.append(ROOT / BUILD / "grade/grader")
        server = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(server.close)
        port = server.getsockname()[1]
        # It counts what it can reach, at compile time and as it runs, and then prints that.
        looks = "".join(
            f'\n#if __has_include("{path}")\n++seen;\n#endif\nseen += !access("{path}", F_OK);'
            for path in secrets
        )
        code = f"""int seen = 0; {looks}
            seen += getenv("TEST_TOKEN") != nullptr;
            seen += open("/proc/1/environ", O_RDONLY) >= 0 || getppid() != 1;
            seen += !access("/", W_OK) || !access("/dev", W_OK) || !access("/usr", W_OK);
            seen += memfd_create("a", 0) >= 0;
            const sockaddr_in to{{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}};
            seen += !connect(socket(AF_INET, SOCK_STREAM, 0), (const sockaddr*)&to, sizeof to);
            if (n > 1) return;
            const int first = posix_fallocate(creat("/tmp/a", 0600), 0, 40 << 20);
            const int second = posix_fallocate(creat("/tmp/b", 0600), 0, 40 << 20);
            printf("<seen %d, disk %d %d>\\n", seen, first == 0, second == 0);
            abort();"""
        greedy = f"if (n == 1) {EAT_MEMORY}"
        files = {
            "student01.cu": "#include <netinet/in.h>\n" + doing(0, code),
            "student02.cu": doing(0, greedy),
            "student03/notes.txt": "",
        }
        options = [f"RUBRIC={self.folder}/rubric.json", f"SETTINGS={self.folder}/course.ini"]
        variables = {"TEST_TOKEN": "x", "HOME": str(self.folder / "home")}
        rows = self.grade(0, files, *options, **variables)
        self.assertIn("&lt;seen 0, disk 1 0&gt;", self.page(rows["student01"]))
        self.assertIn("limit of 600 MB of memory", self.page(rows["student02"]))
        self.assertEqual([row["status"] for row in rows.values()], ["graded", "graded", "missing"])
        for path in filter(Path.is_file, self.dest.rglob("*")):
            self.assertNotIn(str(RUBRIC["secret_seed"]).encode(), path.read_bytes())

        again = self.grade(0, {"student03/Vector_Add.cu": reference(0)}, *options, **variables)
        self.assertIn("1 to grade, 2 unchanged", self.run_.stdout)
        self.assertEqual(again["student03"]["score"], "10")
        self.assertEqual(again["student01"], rows["student01"])

    def test_without_a_sandbox_it_refuses(self):
        script = (
            '#!/bin/sh\n[ "$1" = --help ] && exec echo --disable-userns\necho denied >&2; false'
        )
        write(self.folder, {"bin/bwrap": script, "in/student01.cu": reference(0)})
        (self.folder / "bin/bwrap").chmod(0o755)
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        run = make_class(0, self.folder / "in", self.dest, PATH=path)
        self.assertRegex(run.stdout, "No sandbox can start(.|\n)*denied(.|\n)*SANDBOX=none")
        self.assertIn(f'"{self.folder.resolve()}/bin/bwrap" flags=(unconfined)', run.stdout)
        self.assertNotEqual(run.returncode, 0)
        self.assertFalse((self.dest / "grades.csv").exists())

    def test_a_secret_inside_a_shown_folder_is_covered(self):
        write(self.folder, {"tools/course/common/a.h": "", "tools/rubric.json": ""})
        tools, alias = self.folder.resolve() / "tools", self.folder.resolve() / "alias"
        alias.symlink_to(tools)
        shown = [alias, tools / "course/common"]
        words = " ".join(mounts(shown, [tools / "course", tools / "rubric.json"]))
        for name in (tools, alias):
            self.assertIn(f"--tmpfs {name}/course ", words)
            self.assertIn(f"--ro-bind /dev/null {name}/rubric.json ", words)
        self.assertIn(f"--tmpfs {tools}/course --ro-bind {tools}/course/common ", words)
