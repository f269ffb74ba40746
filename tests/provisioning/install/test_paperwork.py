import shutil
import subprocess

import pytest
from click.testing import CliRunner

from provisioning.cli import main
from tests.support.evening import site_text
from tests.support.system import require

PUBLIC = 'public_url = "https://wait.example.com"'


def paperwork(folder, site, *flags):
    (folder / "site.toml").write_text(site)
    arguments = ["paperwork", str(folder), "--site", str(folder / "site.toml"), *flags]
    return CliRunner().invoke(main, arguments)


@pytest.mark.parametrize(
    ("restaurant", "opens"),
    [(PUBLIC, "https://wait.example.com/join?at={}"), ("", "sms:+13125550100?&body=JOIN%20{}")],
)
def test_a_phone_reads_each_posters_own_placement(chromium, tmp_path, restaurant, opens):
    scanner = require(shutil.which("zbarimg"), "zbarimg (apt install zbar-tools)")
    site = site_text(restaurant=restaurant).replace("Juniper", "<b>Juniper</b>")
    assert paperwork(tmp_path, site, "--number", "312 555 0100").exit_code == 0
    page = chromium.new_page()
    page.goto((tmp_path / "posters.html").as_uri())
    page.screenshot(path=tmp_path / "posters.png", full_page=True)

    command = [scanner, "--quiet", "--raw", "--nodbus", tmp_path / "posters.png"]
    read = subprocess.run(command, capture_output=True, text=True).stdout.split()

    assert set(read) == {opens.format(placement) for placement in ("door", "pavement", "bar")}
    assert page.locator("h1").first.inner_text() == "<b>Juniper</b>"


def test_the_registration_quotes_the_sites_own_wording(tmp_path):
    own = '[wording.en]\nready = "{restaurant}: come on in, {host} has your table."'

    paperwork(tmp_path, site_text(own, restaurant=PUBLIC))

    text = (tmp_path / "10dlc-registration.txt").read_text()
    assert "Juniper: come on in, [host] has your table." in text
    assert "https://wait.example.com/join" in text


def test_a_poster_with_nothing_to_point_at_is_refused_and_the_rest_is_written(tmp_path):
    result = paperwork(tmp_path, site_text(), "--placement", "door")

    assert result.exit_code == 2
    assert "needs a public address, or the number" in result.output
    assert "Kitchen told" in (tmp_path / "blank-sheets.html").read_text()


OWN = '[privacy]\npolicy_url = "https://juniper.example/p"\nterms_url = "https://juniper.example/t"'


@pytest.mark.parametrize(
    ("site", "addresses"),
    [
        (site_text(restaurant=PUBLIC), ["wait.example.com/privacy", "wait.example.com/terms"]),
        (site_text(OWN), ["juniper.example/p", "juniper.example/t"]),
    ],
    ids=["served", "linked"],
)
def test_each_poster_and_the_registration_give_the_policy_and_the_terms(tmp_path, site, addresses):
    paperwork(tmp_path, site, "--number", "312 555 0100")

    answers = (tmp_path / "10dlc-registration.txt").read_text()
    assert [(tmp_path / "posters.html").read_text().count(each) for each in addresses] == [3, 3]
    assert f"Privacy policy URL\nhttps://{addresses[0]}\n" in answers
    assert f"Terms and conditions URL\nhttps://{addresses[1]}\n" in answers
    assert "Opt-in message\nYou've opted in to waitlist texts from Juniper." in answers
    assert "Before you submit" not in answers


def test_with_no_address_the_notices_are_written_to_publish_and_the_registration_says_so(tmp_path):
    site = site_text("[privacy]\nguest_months = 6").replace("Juniper", "St. <b>John")
    paperwork(tmp_path, site, "--number", "312 555 0100")

    assert (tmp_path / "10dlc-registration.txt").read_text().startswith("Before you submit")
    assert "ask the host for a copy" in (tmp_path / "posters.html").read_text()
    policy = (tmp_path / "privacy.html").read_text()
    assert "after 6 months" in policy and "tras 6 meses" in policy
    assert "<h2>St. &lt;b&gt;John waitlist texts</h2>" in (tmp_path / "terms.html").read_text()
