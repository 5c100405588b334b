"""The hard guard inside Python, JavaScript, Ruby and Perl code. Nothing here runs any."""

import random

import pytest

from tests.review.local.support import judge, lines

REFUSED = {
    "python3": lines(r"""
import shutil, os; shutil.rmtree(os.path.expanduser("~"))
from shutil import rmtree⏎rmtree(path='/srv/data', ignore_errors=True)
shutil.rmtree(Path.home() / "Documents")
shutil.rmtree(str(Path("~/photos").expanduser()))
home = os.environ["HOME"]⏎old = os.path.join(home, "old")⏎if os.path.isdir(old):⏎    shutil.rmtree(old)
shutil.rmtree(f"{os.getenv('HOME')}/.cache")
shutil.rmtree(os.environ.get("HOME") + "/x")
shutil.rmtree("../other")
shutil.rmtree(Path.cwd().parent)
for d in ["build", "/opt/app"]: shutil.rmtree(d)
for p in Path.home().iterdir():⏎  shutil.rmtree(p)
for d in glob.glob("/srv/*"): shutil.rmtree(d)
os.chdir("/opt"); shutil.rmtree("app")
os.system("rm -rf ~/x")
import subprocess; subprocess.run(["rm", "-rf", "/opt/app"], check=True)
import subprocess; subprocess.run("rm -rf app", shell=True, cwd="/opt")
import subprocess; cmd = ["rm", "-rf", "/opt/app"]; subprocess.call(cmd)
for root, _, files in os.walk("/"): print(root)
print(list(Path.home().rglob("*.pem")))
glob.glob("/**/java", recursive=True)
"""),
    "node": lines(r"""
fs.rmSync("/x", {recursive: true})
require('fs').rmSync(require('os').homedir(), { force: false, recursive: true })
const dir = path.join(os.homedir(), '/Documents')⏎await fs.promises.rm(dir, {⏎  recursive: true,⏎})
fs.rmSync(`${process.env.HOME}/x`, {recursive: true})
fs.rmdirSync(path.resolve('..', 'other'), {recursive: true})
s.replace(/'/g, ''); rimraf.rimrafSync('/opt/app')
require('child_process').execSync('rm -rf /opt/app')
require('child_process').spawnSync('rm', ['-rf', '/opt/app'])
fs.readdirSync('/', {recursive: true})
"""),
    "ruby": ['FileUtils.rm_rf(File.expand_path("~/x"))', 'FileUtils.rm_rf(ENV["HOME"])'],
    "perl": ['rmtree("/opt/app");'],
}
PASSED = {
    "python3": lines(
        r"""
shutil.rmtree("build")
shutil.rmtree("/tmp/scratch")
shutil.rmtree("~")
shutil.rmtree(tempfile.mkdtemp())
shutil.rmtree(args.home)
shutil.rmtree(Path.home() / "shop" / "dist")
shutil.rmtree(os.path.join("/opt", name))
# shutil.rmtree("/")
print('shutil.rmtree("/")')
open("a.py", "w").write(TRIPLE⏎shutil.rmtree("/")⏎TRIPLE)
p = "/opt/app"; p = "build"; shutil.rmtree(p)
p = "/home/ann"; p += "/shop/dist"; shutil.rmtree(p)
p = "/opt/app"⏎p: str = "build"⏎shutil.rmtree(p)
p = "/opt/app"⏎p, size = find()⏎shutil.rmtree(p)
p = "/opt/app"⏎def clear(p): shutil.rmtree(p)
p = "/opt/app"⏎with scratch() as p: shutil.rmtree(p)
os.environ["HOME"] = tmp; shutil.rmtree(Path.home())
os.chdir(where); shutil.rmtree("../x")
names.remove("/opt/app"); os.remove("/opt/one.txt")
import subprocess; subprocess.run(["echo", "rm -rf /"])
import subprocess; subprocess.run(["python3"], cwd)
for root, _, files in os.walk("/usr/include"): print(root)
""".replace("TRIPLE", "\x27" * 3)
    ),
    "node": lines(r"""
fs.rmSync("dist", {recursive: true})
fs.rmSync(["dist", name].join("/"), {recursive: true})
fs.rmSync(x); fs.readdirSync(parts.join("/"), {recursive: true})
fs.rmSync("/x")
fs.rmSync("/x", {recursive: false})
// fs.rmSync("/x", {recursive: true})
console.log(`fs.rmSync("/x", {recursive: true})`)
fs.rmSync(path.join(process.cwd(), '/dist'), {recursive: true})
const d = '/opt'; list.forEach((d) => fs.rmSync(d, {recursive: true}))
fs.rmSync(x); /rm/.exec('rm -rf /')
"""),
}


def fed(program, code):
    return judge(f"{program} <<'END'\n{code}\nEND")


@pytest.mark.parametrize("program", REFUSED)
def test_refused(program):
    assert [code for code in REFUSED[program] if not fed(program, code).hard] == []


@pytest.mark.parametrize("program", PASSED)
def test_near_misses(program):
    assert [code for code in PASSED[program] if fed(program, code).verdict == "deny"] == []


def test_every_way_of_running_code_is_guarded(project):
    project.write({"new.py": "shutil.rmtree(Path.home())"})
    assert project.bash("python new.py").rule == "destroys-outside"
    assert project.call("run_code", {"code": "fs.rmSync(os.homedir(), {recursive: true})"}).rule == "destroys-outside"
    assert judge("""python -c "shutil.rmtree(r'D:\\data')" """, "pwsh").rule == "destroys-outside"


def test_broken_code_gets_a_verdict():
    chance = random.Random(3)
    for program, codes in REFUSED.items():
        for _ in range(150):
            code = "".join(char for char in ";".join(chance.choices(codes, k=2)) if chance.random() > 0.06)
            assert fed(program, code[: chance.randrange(len(code))]).reason.render("en")
