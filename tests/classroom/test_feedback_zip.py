"""feedback.zip, against the rules by which Canvas and Moodle find a file's student."""

import io
import random
import re
import tarfile
import zipfile

from support import zipped
from test_download import tarred
from test_exports import GROUPS, ROSTER
from test_gradebook import CANVAS, MOODLE
from whole_run import CODE, FILE, WholeRunTest, write


def canvas_finds(name, attachments, groups=()):
    """The rules of infer_comment_context_from_filename. `attachments` has each id's own ones."""
    group = next((each for each in groups if name.startswith(each + "_")), None)
    name = name[len(group) + 1 :] if group else name
    pieces = [piece for piece in name.split("_") if piece != "LATE"]
    if pieces[0] == "anon":
        who, attachment = "anon_" + pieces[1], pieces[2]
    else:
        who, attachment = [*(x for x in pieces if re.fullmatch("[0-9]+", x)), None, None][:2]
    is_ignored = pieces[-1].startswith("link") or name.startswith("._")
    return None if is_ignored or attachment not in attachments.get(who, ()) else (who, attachment)


def moodle_finds(path, ids):
    """The rules of is_valid_filename_for_import: whose file it is, and its name for them."""
    parts = path.split("/")
    if parts[-1].startswith((".", "~")):
        return None
    for place, part in enumerate(parts):
        pieces = part.split("_", 4)
        is_plugin = pieces[2:4] in (["assignsubmission", x] for x in ("file", "onlinetext"))
        if is_plugin and pieces[1] in ids:
            return pieces[1], "".join(pieces[4:] + parts[place + 1 :])
    return None


class FeedbackZipTest(WholeRunTest):
    def returned(self, *arguments):
        self.rows = self.run_class(*arguments)
        with zipfile.ZipFile(self.dest / "feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def test_canvas_gets_each_file_under_its_own_name_and_of_its_own_kind(self):
        files = {
            f"student01_101_9001_{FILE}": CODE,
            "student02_LATE_102_9002_answers.pdf": "%PDF",
            "student02_LATE_102_9003_lab3-1.zip": zipped({FILE: CODE}),
            "LATE_anon_Ab3xZ_9004_lab3.tar.gz": tarred({FILE: CODE}),
            "student05_105_text.html": "<p>see my mail",
            "student06_106_9006_report.pdf": "%PDF",
        }
        back, names = self.returned(files), list(files)
        self.assertEqual(set(back), {names[0], names[2], names[3]})
        text = back[names[0]].decode()
        for words in ("Lab 3: student01\n", "Score   80 of 100", "The grader's <words>", "1  void"):
            self.assertIn(words, text)
        self.assertNotIn("font", text)
        page = zipfile.ZipFile(io.BytesIO(back[names[2]])).read("feedback.html").decode()
        self.assertEqual(page, self.page(self.rows["student02"]))
        with tarfile.open(fileobj=io.BytesIO(back[names[3]]), mode="r:gz") as archive:
            self.assertIn(b"anon_Ab3xZ", archive.extractfile("feedback.html").read())
        self.assertRegex(self.notes, "student05: .*uploaded a file.*student06: .*report.pdf")
        first = (self.dest / "feedback.zip").read_bytes()
        self.run_class(files)
        self.assertEqual((self.dest / "feedback.zip").read_bytes(), first)

    def test_canvas_matches_every_name_to_its_own_student(self):
        rng = random.Random(19)
        files, attachments = {}, {}
        for number in range(60):
            name = rng.choice(["student01_", "é_", "team_7_", "7_", "o_x_", "late_", "_", None])
            who = f"anon_A{number}x" if name is None else str(1000 + number)
            file = rng.choice([FILE, "3_lab.cu", "linked.cu", "my_link.cu", "a b_12_LATE_.CU"])
            files[f"{name or ''}{rng.choice(['', 'LATE_'])}{who}_{9000 + number}_{file}"] = CODE
            attachments[who] = [str(9000 + number)]
        back = self.returned(files)
        rows = {row["id"]: row for row in self.rows.values()}
        for groups in ((), ("team_7", "7")):
            found = {canvas_finds(name, attachments, groups) for name in back}
            self.assertEqual(found, {(who, *own) for who, own in attachments.items()})
        for name, text in back.items():
            if row := rows.get(canvas_finds(name, attachments)[0]):
                self.assertTrue(text.decode().startswith(f"Lab 3: {row['student']}\n"), name)
        self.assertIn(None, {canvas_finds(name, attachments) for name in files})

    def test_moodle_in_folders_flat_and_anonymous(self):
        for form, names in (
            ("{}_assignsubmission_file/", ["Student 01_11", ". Student_12"]),
            ("{}_assignsubmission_file_/", ["Participant_11", "Participant_12"]),
            ("{}_assignsubmission_file_", ["Student_01_11", "~Student_12"]),
        ):
            back = self.returned({form.format(name) + FILE: CODE for name in names})
            found = {moodle_finds(name, ["11", "12"]): page for name, page in back.items()}
            for lms_id in ("11", "12"):
                (page,) = self.dest.glob(f"feedback/*-{lms_id}.html")
                self.assertEqual(found[lms_id, "feedback.html"], page.read_bytes())
            self.assertEqual({"/" in name for name in back}, {"/" in form})

    def test_a_groups_file_has_nothing_of_any_one_member(self):
        write(self.folder, {"groups.csv": ROSTER})
        moodle = {f"AB 1_5_assignsubmission_file/{FILE}": CODE}
        moodle[f"Default group_assignsubmission_file/{FILE}"] = CODE + "//"
        for files, book, settings, finds in (
            ({f"team1_101_9001_{FILE}": CODE}, CANVAS, "[course]\ngroups = groups.csv\n", None),
            (moodle, GROUPS, "", ("5", "feedback.html")),
        ):
            settings += "[overrides]\n" + ("11" if finds else "101") + " = 99 was in hospital"
            ((name, page),) = self.returned(files, settings, book).items()
            self.assertEqual(moodle_finds(name, ["5", "11", "12"]), finds)
            self.assertIn(b"80 of 100", page)
            self.assertNotRegex(page.decode(), "hospital|Student|Final score")
            self.assertEqual(sum("hospital" in self.page(x) for x in self.rows.values()), 1)
        self.assertIn("default group", self.notes)

    def test_a_partner_in_moodle_gets_their_own_page(self):
        files = {f"Student 01_11_assignsubmission_file/{FILE}": CODE}
        back = self.returned(files, "[groups]\nA = 11, 12", MOODLE)
        found = {moodle_finds(name, ["11", "12", "13"])[0]: page for name, page in back.items()}
        self.assertEqual(set(found), {"11", "12"})
        self.assertEqual(found["12"].decode(), self.page(self.rows["Student 02"]))

    def test_a_plain_folder_has_no_way_back(self):
        self.run_class({"student01.cu": CODE, "student02.cu": CODE})
        self.assertFalse((self.dest / "feedback.zip").exists())
