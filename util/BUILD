exports_files(glob(["generate_*.py"]))
