"""The app as it is really started: installed from a wheel or a git URL, for a classroom, and behind nginx."""

import shutil
import site
import subprocess
import sys
import venv
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from pages.kit.text import page_names
from tests.browser.support import ROOT, free_port, running, serving, stage_ready


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository of its own."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *step, cwd=copy)
    return copy


def install(source, folder):
    """Install into a new environment, which borrows only the dependencies from this one."""
    venv.create(folder)
    packages = next(folder.glob("lib/python*/site-packages"))
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--no-deps", source)
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    assert run(folder / "bin/python", "-c", "import dynamics; print(dynamics.__file__)", cwd=folder).startswith(
        str(folder)
    )
    for part in ("pages", "assets"):
        shipped = {
            path.relative_to(packages / "dynamics/_app") for path in (packages / "dynamics/_app" / part).rglob("*")
        }
        assert {p.relative_to(ROOT) for p in (ROOT / part).rglob("*") if "__pycache__" not in p.parts} <= shipped
    return folder / "bin/dynamics-lab"


def listening(process):
    return {c.laddr.ip for c in psutil.Process(process.pid).net_connections() if c.status == psutil.CONN_LISTEN}


def test_the_wheel_opens_a_browser_on_the_whole_app_on_localhost_only(repository, tmp_path, visit):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, repository)
    command, port = install(next(tmp_path.glob("*.whl")), tmp_path / "env"), free_port()
    url = f"http://127.0.0.1:{port}"
    opener = tmp_path / "browser"
    opener.write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/opened\n')
    opener.chmod(0o755)
    with running([command, "--port", str(port)], url, tmp_path, {"BROWSER": str(opener)}) as process:
        assert listening(process) == {"127.0.0.1"}
        page = visit("", stage=False, site=url)
        expect(page.locator(".cards a")).to_have_count(len(page_names()) - 1)
        page.wait_for_function("[...document.querySelectorAll('.cards img')].every(img => img.naturalWidth > 0)")
        expect(page.get_by_text("Deploy")).to_have_count(0)
        page.locator(".cards a").first.click()
        stage_ready(page)
        refused = subprocess.run([command, "--port", str(port)], capture_output=True, text=True)
        assert refused.returncode == 2 and "in use" in refused.stderr
    assert "holds other files" in subprocess.run([command, "--export", tmp_path], capture_output=True, text=True).stderr
    assert (tmp_path / "opened").read_text() == f"http://localhost:{port}/\n"


def test_a_git_url_installs_and_the_classroom_says_who_can_join(repository, tmp_path, visit):
    command, port = install(f"git+{repository.as_uri()}", tmp_path / "env"), free_port()
    url, arguments = f"http://127.0.0.1:{port}", ["--port", str(port), "--no-browser", "--classroom"]
    arguments += ["--address", "teacher.invalid"]
    line, env = [command, *arguments], {"DYNAMICS_LAB_VOTES": str(tmp_path)}
    with (tmp_path / "said").open("w") as said, running(line, url, tmp_path, env, stdout=said) as process:
        assert listening(process) == {"0.0.0.0"}
        page = visit("double_pendulum?m1=2", site=url)
        page.get_by_role("button", name="Share").click()
        link = page.locator("dialog .link").input_value()
    announced = (tmp_path / "said").read_text()
    assert "Anyone on this network can open the app" in announced
    assert f"http://teacher.invalid:{port}" in announced
    assert link.startswith(f"http://teacher.invalid:{port}/double_pendulum?m1=2")


@contextmanager
def proxying(folder, servers, url):
    """nginx with these servers, from when it answers at `url`."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    assert nginx, "install nginx: `make test` does so on Debian"
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    top = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{top} http {{ {scratch} {servers} }}")
    with running([nginx, "-e", "stderr", "-c", folder / "nginx.conf"], url):
        yield


def test_it_works_behind_a_proxy_that_strips_a_prefix(tmp_path, visit):
    front = free_port()
    url = f"http://127.0.0.1:{front}/~/+"
    with serving() as (back, _):
        upgrade = "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"
        location = f"location /~/+/ {{ proxy_pass {back}/; proxy_set_header Host $http_host; {upgrade} }}"
        with proxying(tmp_path, f"access_log off; server {{ listen 127.0.0.1:{front}; {location} }}", url):
            page = visit("", stage=False, site=url)
            page.wait_for_function("document.querySelector('.cards img')?.naturalWidth > 0")
            page.locator(".cards a").first.click()
            stage_ready(page)
            assert page.url.startswith(f"{url}/pendulum")
            page.close()


def test_the_documented_nginx_configuration_spreads_visitors_and_keeps_each_with_its_upload(tmp_path, visit):
    front, *backs = (free_port() for _ in range(3))
    lab = (ROOT / "docs/nginx.conf").read_text().replace("listen 80", f"listen 127.0.0.1:{front}")
    lab = lab.replace(":8501;", f":{backs[0]};").replace(":8502;", f":{backs[1]};")
    lab = lab.replace("lab.example.edu", "127.0.0.1")
    default_site = f"server {{ listen 127.0.0.1:{front} default_server; server_name _; return 404; }}"
    log = f"log_format seen '$lab_visitor $upstream_addr'; access_log {tmp_path}/seen seen;"
    robot = """<robot name="r"><link name="a"/><joint name="my_hinge" type="continuous"><parent link="a"/>
        <child link="b"/></joint><link name="b"><inertial><mass value="1"/><origin xyz="0 1 0"/>
        <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link></robot>"""

    url = f"http://127.0.0.1:{front}/lab"
    with ExitStack() as servers:
        for port in backs:
            servers.enter_context(serving(base="lab", port=port))
        servers.enter_context(proxying(tmp_path, f"{log} {default_site} {lab}", url))
        page = visit("robot?lang=en", site=url)
        page.locator(".st-key-intake [data-testid=stPopoverButton]").first.click()
        page.locator("input[type=file]").set_input_files(
            {"name": "r.urdf", "mimeType": "text/xml", "buffer": robot.encode()}
        )
        expect(page.locator(".stage")).to_contain_text("my_hinge")
        for i in range(30):
            assert page.request.get(f"{url}/_stcore/health", headers={"Cookie": f"lab_visitor=v{i}"}).ok
        page.close()
    seen = {tuple(line.split()[:2]) for line in (tmp_path / "seen").read_text().splitlines()}
    assert len({instance for _, instance in seen}) == 2
    assert len({visitor for visitor, _ in seen}) == len(seen)
