"""What the board says of the services and devices, as a list of checks."""

from collections.abc import Iterator

from broker.accounts import Kind, kind_of
from broker.boards import DeviceView
from broker.presence import Check


def device_checks(device: DeviceView) -> Iterator[Check]:
    """Whether it is there, and then whatever it checks for itself."""
    kind = kind_of(device.account)
    if device.online:
        yield Check(name=f"Service {device.account}", ok=True)
    elif device.account == kind:
        yield failure(f"Service {kind}", "It is not running", how_to_restart(kind))
    else:
        fix = (
            "Charge it and bring it within reach of the wifi. If it is gone for good, "
            "unpair it and take it out of the settings."
        )
        yield failure(f"Device {device.account}", "It is away", fix)
    prefix = "" if device.account == kind else f"{device.account}: "
    for check in device.checks:
        yield check.model_copy(update={"name": (prefix + check.name)[:80]})


def how_to_restart(service: Kind | str) -> str:
    unit = f"hoststand-{service}"
    return (
        f"Switch the stand off and on, or run `sudo systemctl restart {unit}`. "
        f"If that fails, `journalctl -u {unit}` says why."
    )


def failure(name: str, detail: str, fix: str) -> Check:
    return Check(name=name, ok=False, detail=detail[:500], fix=fix)
