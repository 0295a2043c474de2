"""tidy_commands.py FOLDER: rewrites its compile_commands.json for clang-tidy.

A file that is compiled in several ways is linted in the first. Where the flags allow it, the
precompiled header in FOLDER is used, which halves the time.
"""
import json
import re
import sys
from pathlib import Path

folder = Path(sys.argv[1]).resolve()
database = folder / "compile_commands.json"
entries = {entry["file"]: entry for entry in reversed(json.loads(database.read_text()))}
for file, entry in entries.items():
    if file.endswith(".cpp") and not re.search("-march|-fsanitize|-fno-rtti", entry["command"]):
        entry["command"] += f" -O3 -fPIC -fvisibility=default -include-pch '{folder}/precompiled.pch'"
database.write_text(json.dumps(list(entries.values())))
