"""`hoststand doctor`."""

from pathlib import Path

import click

from provisioning.install.machine import Machine, needs_root, root_option


@click.command()
@root_option
@click.option("--site", type=click.Path(path_type=Path), help="With --data, for `hoststand run`.")
@click.option("--data", type=click.Path(path_type=Path), help="The folder of a `hoststand run`.")
@click.option("--wait", default=5.0, show_default=True, help="Seconds to wait for the hub.")
def command(root: Path, site: Path | None, data: Path | None, wait: float) -> None:
    """Check every part, and say how to fix what is wrong. Exits 1 if anything is."""
    from provisioning.install.doctor import examine, examine_the_stand
    from provisioning.stack import Stack

    machine = Machine(root)
    if data is None:
        checks = examine_the_stand(machine, wait, site)
    else:
        running = Stack(site or machine.site, data, broker_port=0, web_port=0)
        checks = examine(running.site, running.database, running.secrets, wait)
    failures = 0
    try:
        for check in checks:
            mark = click.style("ok  ", fg="green") if check.ok else click.style("FAIL", fg="red")
            click.echo(f"{mark}  {check.name}{': ' if check.detail else ''}{check.detail}")
            if not check.ok:
                failures += 1
                click.echo(f"      {check.fix}")
    except PermissionError as error:
        raise needs_root(error) from None
    click.echo(f"{failures} to fix." if failures else "All is well.")
    raise SystemExit(1 if failures else 0)
