"""For each JSON line {"queries": [...], "dialect": ...}, prints the milliseconds of each parse."""

import json
import sys
import time

import sqlglot

print(json.dumps(sqlglot.__version__), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    times = []
    for sql in request["queries"]:
        start = time.perf_counter()
        sqlglot.parse_one(sql, dialect=request["dialect"])
        times.append((time.perf_counter() - start) * 1000)
    print(json.dumps(times), flush=True)
