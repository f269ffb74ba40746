import re

import pytest

from appliance.board.devices import device_settings
from broker import topics
from broker.settings.cloudlink import CloudlinkSettings
from tests.cloudlink.rig import PUBLIC_URL, Front
from tests.support.evening import Evening, site_text


def front_for(*tables):
    site = Evening(site_text(*tables, restaurant=f'public_url = "{PUBLIC_URL}"')).house.site
    front = Front()
    published = device_settings(site)[topics.CLOUDLINK_SETTINGS]
    front.desk.settings = CloudlinkSettings.model_validate_json(published)
    return front


@pytest.mark.parametrize("path", ["/join", "/standby", "/chat"])
@pytest.mark.parametrize(
    ("language", "promises"),
    [
        ("en", ["We do not sell or share your number", "Carriers are not liable"]),
        ("es", ["No vendemos ni compartimos su número", "Los operadores no responden"]),
    ],
)
def test_a_form_links_the_policy_and_the_terms_beside_its_notice(path, language, promises):
    browser = front_for().browser
    form = browser.get(f"{path}?lang={language}").text

    [notice] = re.findall(r'<p class="hint">.*STOP.*?</p>', form)
    links = re.findall(r'href="([^"]+)"', notice)
    for link, promise in zip(links, promises, strict=True):
        assert promise in browser.get(link).text


def test_a_restaurant_s_own_policy_stands_in_for_ours():
    browser = front_for('[privacy]\npolicy_url = "https://juniper.example/legal"').browser

    assert browser.get("/privacy").location == "https://juniper.example/legal"
    assert "Reply STOP to opt out" in browser.get("/terms").text
