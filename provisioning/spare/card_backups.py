"""Going back to a backup for a manager in the browser, who cannot stop the hub."""

from datetime import UTC, datetime

from appliance.site.reading import parse_site
from appliance.store.backups import BackupError, damage, folder_for, list_backups
from appliance.store.restoring import restore, site_text_in
from broker.admin import UPLOAD_NAME, Restore
from provisioning.install.machine import Machine
from provisioning.places import site_at
from provisioning.spare.contents import STATE, put_site


def go_back(machine: Machine, request: Restore) -> None:
    folder = folder_for(machine.database)
    choices = {each.path.name: each.path for each in list_backups(folder)}
    choices[UPLOAD_NAME] = machine.at(STATE / "web" / UPLOAD_NAME)
    backup = choices.get(request.backup)
    if backup is None or backup.is_symlink() or not backup.is_file():
        raise BackupError("That backup is no longer there")
    if problem := damage(backup):
        raise BackupError(f"That cannot be restored: {problem}")
    old_site = site_text_in(backup) if request.with_site else None
    if request.with_site and old_site is None:
        raise BackupError("That backup holds no settings")
    site = parse_site(old_site, "The backup's site file") if old_site else site_at(machine.site)
    machine.run("systemctl", "stop", "hoststand-hub.service")
    try:
        restore(machine.database, backup, folder, site, datetime.now(UTC), mend=False)
        if old_site:
            put_site(machine, old_site)
    finally:
        machine.run("systemctl", "--no-block", "start", "hoststand-hub.service")
