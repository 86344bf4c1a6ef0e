"""Creates a conda environment without conda: `install_with_rattler.py PREFIX SPEC...`."""

import asyncio
import sys

import rattler


async def install(prefix: str, *specs: str) -> None:
  machine = rattler.VirtualPackage.detect()
  records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
  await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
  asyncio.run(install(*sys.argv[1:]))
