"""Finds .NET 10, and builds C# with its compiler alone: no MSBuild, no NuGet and no network."""
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

# Invariant globalization spares the machine ICU.
ENVIRONMENT = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_LTTNG": "0"}

COMPILER_INPUT = (
    "public class C{0} {{ "
    "public int F(List<int> l) => l.Where(x => x > {0}).Select(x => x * 2).Sum(); "
    'public string G(Dictionary<string,int> d) {{ var s = ""; '
    'foreach (var p in d) s += $"{{p.Key}}={{p.Value + {0}}}"; return s; }} }}\n')

FSHARP_INPUT = (
    "type R{0} = {{ A{0}: int; B{0}: string list }}\n"
    "let f{0} (xs: R{0} list) = xs |> List.filter (fun x -> x.A{0} > {0}) "
    "|> List.collect (fun x -> x.B{0}) |> List.countBy id\n")


def profiler_environment(library: Path) -> dict[str, str]:
    return {"CORECLR_ENABLE_PROFILING": "1", "CORECLR_PROFILER_PATH": str(library),
            "CORECLR_PROFILER": "{6C1B7A52-3E0D-4F86-9A41-68656170AB01}"}


@dataclass(frozen=True)
class Sdk:
    dotnet: Path
    compiler: Path
    references: Path

    @property
    def version(self) -> str:
        return f".NET {self.references.parents[1].name}"

    def compile_command(self, source: Path, output: Path, references: list[Path]) -> list[str]:
        return [str(self.dotnet), "exec", str(self.compiler), "-nologo", "-noconfig",
                "-deterministic", f"-out:{output}", *(f"-r:{path}" for path in references),
                str(source)]

    def build(self, source: Path, folder: Path, runtime: Path | None = None) -> list[str]:
        """Returns the command that runs the program. `runtime` is the folder of another .NET.

        That one comes with no reference pack, so its own assemblies stand in for one. A source
        that uses ASP.NET Core gets that framework too, which only the SDK's own .NET has."""
        program = folder / f"{source.stem}.dll"
        libraries, version = self.references, "10.0"
        if runtime:
            libraries = max(runtime.glob("shared/Microsoft.NETCore.App/*"))
            version = libraries.name.rpartition(".")[0]
        framework, references = "Microsoft.NETCore.App", sorted(libraries.glob("*.dll"))
        if "using Microsoft.AspNetCore" in source.read_text():
            framework = "Microsoft.AspNetCore.App"
            pack = max(self.dotnet.parent.glob(f"packs/{framework}.Ref/10.*/ref/net10.0"))
            references += sorted(pack.glob("*.dll"))
        command = self.compile_command(source, program, references)
        done = subprocess.run([*command, "-optimize", "-unsafe", "-warnaserror"], env=ENVIRONMENT,
                              capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{source} does not compile:\n{done.stdout}{done.stderr}")
        program.with_suffix(".runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {
            "tfm": f"net{version}",
            "framework": {"name": framework, "version": f"{version}.0"},
        }}))
        return [str(runtime / "dotnet" if runtime else self.dotnet), str(program)]

    def compiler_run(self, output: Path, classes: int = 1000) -> list[str]:
        """The compiler as a real program to profile: returns the command that writes `output`."""
        source = output.with_suffix(".cs")
        source.write_text("using System; using System.Linq; using System.Collections.Generic;\n" +
                          "".join(COMPILER_INPUT.format(i) for i in range(1, classes + 1)))
        references = [self.references / f"System.{name}.dll"
                      for name in ("Runtime", "Linq", "Collections")]
        return [*self.compile_command(source, output, references), "-parallel-", "-t:library"]

    def fsharp_compiler_run(self, output: Path, records: int = 50) -> list[str]:
        """The same for the F# compiler, which allocates much faster."""
        source, folder = output.with_suffix(".fs"), self.compiler.parents[2] / "FSharp"
        source.write_text("module Generated\n" + "".join(map(FSHARP_INPUT.format, range(records))))
        names = ["mscorlib", "netstandard", "System.Collections", "System.Net.Requests",
                 "System.Net.WebClient", "System.Runtime", "System.Runtime.Numerics"]
        return [str(self.dotnet), "exec", str(folder / "fsc.dll"), "--nologo", "--noframework",
                "--simpleresolution", "--targetprofile:netcore", "--deterministic",
                "--target:library", f"-o:{output}", f"-r:{folder}/FSharp.Core.dll",
                *(f"-r:{self.references / name}.dll" for name in names), str(source)]


def find_sdk() -> Sdk | None:
    """The one that `dotnet` on the PATH belongs to."""
    found = shutil.which("dotnet")
    if not found:
        return None
    dotnet = Path(found).resolve()
    compilers = sorted(dotnet.parent.glob("sdk/10.*/Roslyn/bincore/csc.dll"))
    references = sorted(dotnet.parent.glob("packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0"))
    return Sdk(dotnet, compilers[-1], references[-1]) if compilers and references else None
