from provisioning.demo.page.scene import _guests


def test_the_phone_can_show_any_number_that_joined_or_was_texted(evening):
    evening.join("Ortega", mobile="+13125550771", source="web")
    wanted = {"date": "2027-01-09", "earliest": "18:00", "latest": "21:00", "size": 2}
    evening.do("standby.request", request="s", name="Kim", mobile="+13125550772", **wanted)

    listed = _guests(evening.board(), ["+13125550771", "+13125550773"])

    labels = {phone["mobile"]: phone["label"] for phone in listed}
    assert labels["+13125550771"] == "Ortega · waiting"
    assert labels["+13125550772"] == "Kim · standby"
    assert labels["+13125550773"] == "+13125550773"
