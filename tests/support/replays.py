"""Tampering with replay files."""

import json
import zipfile


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    script = json.loads(entries["replay.json"])
    change(script, entries)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (entries | {"replay.json": json.dumps(script)}).items():
            archive.writestr(name, data)
    return path
