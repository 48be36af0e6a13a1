"""The guards round the web table, and the ways in which a host runs it."""

import io
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import segno
from click.testing import CliRunner

from ketchup_pbem.cli import demo_web, ketchup
from ketchup_pbem.config.schema import Web
from ketchup_pbem.errors import HostError
from ketchup_pbem.web import throttle
from tests.support.machine import eventually, need
from tests.support.ports import free_port
from tests.support.serving import KETCHUP, Serve, in_real_time
from tests.support.web import Page, fetch, new_browser, serving_the_table, visit


def test_every_page_is_strict_and_names_and_talk_stay_text(site, pair):
    ann, bob = pair
    bob.reply("name O'Neil & Co")
    page = visit(ann).play("3").say('<script>alert("x")</script>')
    assert (
        "<script>alert" not in page.html and '<script>alert("x")</script>' in page.text and "O'Neil & Co" in page.text
    )
    for each in (page, Page(site, page.url + "x")):
        assert each.headers["Cache-Control"] == "no-store" and each.headers["Referrer-Policy"] == "strict-origin"
        assert "default-src 'none'" in each.headers["Content-Security-Policy"]
    assert set(page.headers["Set-Cookie"].split("; ")) == {
        *(page.browser, "HttpOnly", "Max-Age=1209600", "Path=/", "SameSite=lax")
    }
    assert page.browser.partition("=")[2].encode() not in b"".join(map(Path.read_bytes, site.folder.glob("*.db*")))


def test_a_foreign_an_odd_or_an_oversized_form_is_refused(site, pair):
    page = visit(pair[0])
    assert [page.play("3", origin).status for origin in ("http://elsewhere.test", "null")] == [403, 403]
    assert fetch(page.url, b"do=play&game=1&version=0&card=3").status == 403
    bodies = [b"", b"\xff", b"do=play&game=1&card=x", b"do=stop&game=1", b"do=play&game=1&game=2", b"a" * 5000]
    assert [Page(site, page.url, body).status for body in bodies] == [400] * 5 + [413]
    for fields in (b"game=1", b"game=1&version=-1", b"game=1&version=" + b"9" * 99, b"version=0&game=" + b"9" * 99):
        assert Page(site, page.url, b"do=play&card=3&" + fields).status == 200
    assert site.moves == 0


def test_our_own_form_is_taken_behind_a_proxy_that_withholds_the_origin(site, pair):
    url, form = visit(pair[0]).url, b"do=play&game=1&version=0&card=3"
    answers = [
        fetch(url, form, Origin="null", Sec_Fetch_Site=site) for site in ("cross-site", "same-site", "same-origin")
    ]
    assert [answer.status for answer in answers] == [403, 403, 200] and site.moves == 1


def test_a_family_with_many_tabs_is_not_refused(site, pair):
    page = visit(pair[0])
    assert {pulse for _ in range(12 * 50) for pulse in page.pulse} == set(page.pulse)


def test_a_flood_is_refused_and_costs_nobody_else_anything(site, pair, monkeypatch):
    monkeypatch.setattr(throttle, "REQUESTS_A_MINUTE", 10)
    ann, bob = pair
    url = visit(bob).url
    assert [fetch(url).status for _ in range(12)][-4:] == [200, 429, 429, 429]
    assert [fetch(f"{url}a{n}").status for n in range(12)][-3:] == [404, 429, 429]
    assert visit(ann).play("3").hand and bob.last.kind == "turn"


@pytest.mark.parametrize(
    ("given", "origin", "path"),
    [
        ("HTTPS://Club.Example:443/play/", "https://club.example", "/play"),
        ("http://192.168.1.4:8080", "http://192.168.1.4:8080", ""),
        ("http://localhost:8080/", "http://localhost:8080", ""),
    ],
)
def test_an_address_is_kept_as_a_browser_names_it(given, origin, path):
    assert (Web(url=given).origin, Web(url=given).path) == (origin, path)


@pytest.mark.parametrize("url", ["http://club.example", "http://8.8.8.8", "club.example", "https://a.example/?x", ""])
def test_a_public_address_without_https_is_refused(url):
    with pytest.raises(ValueError, match="https://"):
        Web(url=url)


def test_doctor_fetches_the_health_page_and_says_that_it_needs_serve(small_club):
    with serving_the_table(small_club):
        assert re.search(r"ok +web ", small_club.invoke("doctor").stdout)
    assert re.search(r"FAIL +web .*`ketchup serve`", small_club.invoke("doctor").stdout)


def test_the_manuals_caddy_recipe_serves_the_table_by_https_and_logs_no_link(small_club, tmp_path, monkeypatch):
    import ssl
    from urllib.request import HTTPSHandler, ProxyHandler, build_opener

    import trustme

    port, public, authority = free_port(), free_port(), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "site.pem")
    authority.configure_trust(context := ssl.create_default_context())
    monkeypatch.setattr("tests.support.web._OPENER", build_opener(ProxyHandler({}), HTTPSHandler(context=context)))
    (recipe,) = re.findall(r"(?s)```caddy\n(.*?)```", (Path(__file__).parents[2] / "docs/web.md").read_text())
    site = f"https://127.0.0.1:{public} {{\nbind 127.0.0.1\ntls {pem} {pem}"
    recipe = recipe.replace("club.example.org {", site).replace("8080", str(port))
    (tmp_path / "Caddyfile").write_text(recipe.replace("{", "{\nadmin off\nauto_https disable_redirects", 1))
    url, log = f"https://127.0.0.1:{public}/ketchup", tmp_path / "caddy.log"

    def is_up():
        with suppress(OSError):
            return fetch(f"{url}/health").status == 200

    with ExitStack() as stack:
        output = stack.enter_context(log.open("w"))
        caddy = subprocess.Popen([need("caddy", "caddy"), "run"], cwd=tmp_path, stdout=output, stderr=output)
        stack.enter_context(caddy)
        stack.callback(caddy.terminate)
        with serving_the_table(small_club, url, port):
            eventually(is_up)
            table = visit(small_club.start("ann", "bot", hands=["3 4 4 7", "5 6 7"])).play("3")
            assert table.url.startswith(url) and table.hand == "4 4 7"
            assert {"Secure", "Path=/ketchup"} < set(table.headers["Set-Cookie"].split("; "))
            assert 'src="/ketchup/table.js"' in table.html and fetch(f"{url}/table.js").status == 200
        assert [fetch(table.url, form).status for form in (None, b"do=play")] == [502, 502]
    assert "serving initial configuration" in log.read_text() and "/table/" not in log.read_text()


@pytest.mark.both_databases
def test_two_workers_and_a_tick_play_a_form_once_and_log_no_secret(club):
    ports, workers = (free_port(), free_port()), []
    with ExitStack() as stack:
        for port in ports:
            in_real_time(club).configure(web={"url": "http://127.0.0.1:1", "port": port, "mail_after": "1s"})
            workers.append(stack.enter_context(Serve(club)))
        ann, _ = club.start("ann", "bob", hands=["3 3 4 4", "5 6 7"])
        eventually(lambda: club.collect() or ann.mails)
        path = re.search(r"/table/\w+", ann.mails[0].text)[0]
        urls = [f"http://127.0.0.1:{port}{path}" for port in ports * 3]
        with ThreadPoolExecutor() as pool:
            ticked = pool.submit(subprocess.run, [*KETCHUP, "--config", club.config_file, "tick"], check=True)
            headers = {"Origin": "http://127.0.0.1:1", "Cookie": new_browser()}
            posts = pool.map(lambda url: fetch(url, b"do=play&game=1&version=0&card=3", **headers), urls)
            assert sorted(b"not played twice" in answer.read() for answer in posts) == [False] + [True] * 5
            ticked.result()
        eventually(lambda: club.collect() or len(ann.mails) == 3)
        assert club.moves == 1 and [mail.kind for mail in ann.mails] == ["turn", "notice", "status"]
        assert [worker.stop() for worker in workers] == [0, 0]
    assert "ku2" not in workers[0].log + workers[1].log and "web, game 1" in workers[0].log


def test_the_demo_prints_a_link_for_each_person():
    with subprocess.Popen([*KETCHUP, "demo", "--web", "--people", "2"], stdout=subprocess.PIPE, text=True) as demo:
        try:
            urls = re.findall(r"http\S+", "".join(demo.stdout.readline() for _ in range(4)))
            assert [fetch(url).read().count(b'name="card"') for url in urls] == [3, 3]
        finally:
            demo.send_signal(signal.SIGINT)
        assert "That was the demo" in demo.stdout.read() and demo.wait() == 0


def test_the_demo_for_phones_has_a_code_for_each_person_and_only_its_table_moves(monkeypatch):
    served = []

    def look(seconds):
        served.append(socket.create_connection(("127.0.0.2", port)))
        raise KeyboardInterrupt

    port = free_port()
    monkeypatch.setattr(demo_web, "home_address", lambda: "127.0.0.2")
    monkeypatch.setattr(demo_web, "time", SimpleNamespace(sleep=look))
    said = CliRunner().invoke(ketchup, ["demo", "--web", "--lan", "--people", "2", "--port", str(port)]).output
    served.pop().close()
    first, second = re.findall(rf"http://127.0.0.2:{port}/table/\S+", said)
    for url in (first, second):
        segno.make(url, error="L").terminal(code := io.StringIO(), border=2, compact=True)
        assert code.getvalue() in said
    assert "Anyone on it who has a link can play" in said


@pytest.mark.parametrize(
    ("addresses", "chosen"),
    [(["127.0.0.1", "172.17.0.1", "192.168.1.5", "8.8.8.8"], "192.168.1.5"), (["127.0.0.1", "8.8.8.8"], None)],
)
def test_the_demo_for_phones_uses_only_a_private_address(monkeypatch, addresses, chosen):
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=each) for each in addresses])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [adapter])
    with nullcontext() if chosen else pytest.raises(HostError, match="no address on a home network"):
        assert demo_web.home_address() == chosen


@pytest.mark.parametrize(
    ("url", "has_it"),
    [("https://club.test", True), ("http://127.0.0.1:8080", True), ("http://192.168.1.5:8080", False)],
)
def test_one_click_unsubscribing_needs_https_or_loopback(small_club, url, has_it):
    small_club.configure(web={"url": url})
    message = small_club.start("ann", "bot").last.message
    assert ("List-Unsubscribe-Post" in message) is has_it and (url in message["List-Unsubscribe"]) is has_it
