exports_files(["generate_pb2.py"])
