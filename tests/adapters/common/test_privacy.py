"""What a recording of a real program holds, who may read it, and what it may replace."""
import functools
import os
import shutil
import signal
import stat
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import harness

sys.path += [str(Path(__file__).parents[1] / runtime) for runtime in ["clr", "jvm"]]
import csharp  # noqa: E402
import java  # noqa: E402

SECRET = "hunter2"
PREAMBLE, BLOCK_HEAD = 16, struct.Struct("<QII")


def unpacked(path):
    """A recording's records, with the compression taken off."""
    data, at, stream = path.read_bytes(), PREAMBLE, b""
    while at < len(data):
        _, packed, _ = BLOCK_HEAD.unpack_from(data, at)
        at += BLOCK_HEAD.size + packed
        stream += data[at - packed:at]
    # The stream is flushed but never ended, so zstd complains after it has written everything.
    return subprocess.run(["zstd", "-dc"], input=stream, capture_output=True).stdout


class Privacy:
    """Mixed into a runtime's RecordCase, which gives `program(*arguments)` and its `name`."""

    def mode(self):
        return stat.S_IMODE(self.recording.stat().st_mode)

    def test_no_argument_or_variable_reaches_the_file_and_only_its_owner_can_read_it(self):
        done = self.record(self.program(f"--password={SECRET}"), "--stacks", "--graph",
                           env={**os.environ, "TOKEN": SECRET}, umask=0o022)
        self.assertEqual(self.mode(), 0o600)
        self.assertIn(self.name.encode(), unpacked(self.recording))
        for encoding in ["utf-8", "utf-16-le"]:
            self.assertNotIn(SECRET.encode(encoding), unpacked(self.recording))
        self.assertNotIn(SECRET, done.stderr)
        self.assertEqual(self.json("run", self.recording)["recording"]["program"], self.name)

    def test_arguments_are_kept_on_request_and_a_replaced_file_keeps_its_mode(self):
        self.recording.write_text("the old one")
        self.recording.chmod(0o664)
        self.record(self.program(SECRET), "--set", "record.arguments=1", umask=0o022)
        self.assertIn(SECRET, self.json("run", self.recording)["recording"]["program"])
        self.assertEqual(self.mode(), 0o664)

    def test_the_program_is_never_the_output(self):
        command = self.program()
        self.recording = self.folder / self.name.split()[1]
        before = self.recording.read_bytes()
        self.record(command, status=2)
        self.assertEqual(self.recording.read_bytes(), before)

    def assert_old_recording_stays(self, command):
        self.recording.write_text("the old one")
        process = self.start_recording(command)
        errors = process.communicate()[1]
        self.assertNotEqual(process.returncode, 0)
        self.assertIn("nothing was recorded", errors)
        self.assertEqual(list(self.folder.glob("*.hlt")), [self.recording])
        self.assertEqual(self.recording.read_bytes(), b"the old one")

    def test_a_killed_program_leaves_a_recording_that_the_toy_could_not_replace(self):
        process = self.start_recording(self.program("wait"))
        self.assertEqual(process.stdout.readline(), "ready\n")
        done = self.heaplab("record", "leak", "-o", self.recording, status=2)
        self.assertIn("still being recorded", done.stderr)
        self.eventually(lambda: self.name.encode() in unpacked(self.recording))
        os.killpg(process.pid, signal.SIGKILL)
        self.finish(process, -signal.SIGKILL)
        self.assertEqual(self.json("run", self.recording)["recording"]["program"], self.name)


@functools.cache
def built_assembly():
    folder = tempfile.TemporaryDirectory()
    source = Path(folder.name, "App.cs")
    source.write_text("""System.Console.WriteLine("ready");
                         if (args is ["wait"]) System.Console.ReadLine();""")
    return folder, csharp.SDK.build(source, Path(folder.name))


@functools.cache
def built_jar():
    folder = tempfile.TemporaryDirectory()
    source, jar = Path(folder.name, "App.java"), Path(folder.name, "app.jar")
    source.write_text("""class App { public static void main(String[] args) throws Exception {
                         System.out.println("ready");
                         if (args.length > 0 && args[0].equals("wait")) System.in.read(); } }""")
    subprocess.run([java.JavaCase.home / "bin/javac", source], check=True)
    with zipfile.ZipFile(jar, "w") as archive:
        archive.write(source.with_suffix(".class"), "App.class")
        archive.writestr("META-INF/MANIFEST.MF", "Main-Class: App\n")
    return folder


class Dotnet(Privacy, csharp.DotnetCase):
    name = "dotnet App.dll"

    def program(self, *arguments):
        folder, command = built_assembly()
        shutil.copytree(folder.name, self.folder, dirs_exist_ok=True)
        return [command[0], self.folder / "App.dll", *arguments]

    def test_a_missing_or_damaged_assembly_leaves_the_old_recording(self):
        dotnet, assembly = self.program()
        self.assert_old_recording_stays([dotnet, "nope.dll"])
        assembly.write_bytes(assembly.read_bytes()[:500])
        self.assert_old_recording_stays([dotnet, assembly])


class Java(Privacy, java.JavaCase):
    name = "java app.jar"

    def program(self, *arguments):
        shutil.copytree(built_jar().name, self.folder, dirs_exist_ok=True)
        return [self.java, f"-Dkey={SECRET}", "-jar", self.folder / "app.jar", *arguments]

    def test_a_source_file_replaces_the_old_recording_only_if_it_compiles(self):
        self.program()
        self.assert_old_recording_stays([self.java, self.write("Bad.java", "class Bad { x }")])
        self.record([self.java, "App.java"])
        self.assertEqual(self.json("run", self.recording)["recording"]["program"], "java App.java")


harness.main()
