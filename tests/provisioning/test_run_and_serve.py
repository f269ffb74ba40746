import socket

import pytest
from click.testing import CliRunner

from provisioning import credentials
from provisioning.cli import main
from tests.e2e.harness import SITE


def refusal(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 2, result.output
    return result.output


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site.toml").write_text(SITE)
    return tmp_path / "site.toml"


def test_a_mistake_in_the_site_file_is_reported_once_and_nothing_starts(site, tmp_path):
    site.write_text(SITE.replace("America/Chicago", "America/Chicgo"))

    assert refusal("run", "--site", site, "--data", tmp_path / "data").count("Chicgo") == 1
    assert not (tmp_path / "data").exists()


def test_a_port_that_is_in_use_is_named_with_the_option_that_changes_it(site, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other_broker:
        port = other_broker.getsockname()[1]
        said = refusal("run", "--site", site, "--data", tmp_path / "data", "--broker-port", port)

    assert str(port) in said and "--broker-port" in said


def test_a_handheld_that_the_site_does_not_have_is_refused(site):
    assert "no [[handheld]] with the name 'ben'" in refusal(
        "run", "--site", site, "--handheld", "ben"
    )


def test_a_service_will_not_start_on_another_s_credentials(tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    credentials.issue(tmp_path, ["hub"], host="127.0.0.1", port=1)

    said = refusal("serve", "printer", "--credentials", tmp_path / "hub.toml", "--state", tmp_path)

    assert "is for hub, not printer" in said
