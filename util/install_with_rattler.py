"""Stands in for conda: `install_with_rattler.py PREFIX NAME=VERSION=BUILD...`."""

import asyncio
import sys

import rattler


async def install(prefix: str, *pins: str) -> None:
  specs = ["{} =={} {}".format(*pin.split("=")) for pin in pins]
  machine = rattler.VirtualPackage.detect()
  records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
  await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
  asyncio.run(install(*sys.argv[1:]))
