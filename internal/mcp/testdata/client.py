"""Drives `filemill mcp` with the official Python client: client.py BINARY ROOT."""

import asyncio
import json
import os
import sys
from pathlib import Path

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

binary, root = sys.argv[1], Path(sys.argv[2])


def tree():
    return sorted(p.relative_to(root).as_posix() for p in root.rglob("*") if p.is_file())


def wire(model):
    return model.model_dump(by_alias=True)


async def use(session):
    async def call(tool, fails=False, **arguments):
        result = wire(await session.call_tool(tool, arguments))
        assert bool(result["isError"]) == fails, result
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"], result
        return result["structuredContent"]

    await session.initialize()
    tools = wire(await session.list_tools())["tools"]
    marks = {t["name"]: (t["annotations"]["readOnlyHint"], t["annotations"]["destructiveHint"]) for t in tools}
    reads, writes = (True, False), (False, True)
    assert marks == {"process": reads, "apply": writes, "undo": writes, "list_skills": reads, "use_skill": reads}, marks

    before = tree()
    preview = await call("process", action="run", target=".", options={"job": "downloads"})
    assert "a.pdf -> documents/a.pdf" in preview["preview"] and not preview["applied"], preview
    assert tree() == before

    applied = await call("apply", plan=preview["plan"])
    assert applied["applied"] and tree() == ["documents/a.pdf", "images/b.jpg"], (applied, tree())
    await call("undo", run=applied["run"], dry_run=True)
    assert tree() != before
    await call("undo", run=applied["run"])
    assert tree() == before

    refused = await call("process", fails=True, action="trash", target="..")
    assert refused["errors"][0]["code"] == "outside_roots", refused
    refused = await call("undo", fails=True, rnu="x")
    assert '"run"' in refused["errors"][0]["message"], refused
    converted = await call("process", action="format", target="a,b\n1,2", options='{"as": "jsonl"}')
    assert converted["output"] == '{"a":"1","b":"2"}\n', converted

    listed = (await call("list_skills"))["skills"]
    assert "brief" in [s["name"] for s in listed] and not any("body" in s for s in listed), listed
    assert (await call("use_skill", name="brief"))["body"]
    assert "brief" in (await call("use_skill", fails=True, name="none"))["errors"][0]["message"]


async def main():
    for name in ["a.pdf", "b.jpg", "a (1).pdf"]:
        (root / name).write_text(name[0])
        os.utime(root / name, (1e9, 1e9))
    server = StdioServerParameters(command=binary, args=["mcp", "--root", str(root)], env=dict(os.environ))
    async with stdio_client(server) as (read, write), ClientSession(read, write) as session:
        await use(session)
    print("all done")


asyncio.run(main())
