"""Ops on serialized records and files, whose tests must first build those."""

from tensorflow.python.kernel_tests.op_case import TestedIn

CASES = [
  TestedIn(
    "tensorflow/python/ops/parsing_examples_test.py",
    *["ParseExample", "ParseSequenceExample", "ParseSingleExample", "ParseSingleSequenceExample"],
  ),
  TestedIn(
    "tensorflow/python/ops/parsing_values_test.py",
    *["DecodeCSV", "DecodeCompressed", "DecodePaddedRaw", "ParseTensor", "SerializeTensor"],
  ),
  TestedIn(
    "tensorflow/python/ops/image_files_test.py",
    *["DecodeAndCropJpeg", "DecodeBmp", "DecodeGif", "DecodeJpeg", "DecodePng"],
    *["EncodeJpeg", "EncodeJpegVariableQuality", "EncodePng", "ExtractJpegShape"],
  ),
  TestedIn(
    "tensorflow/python/ops/audio_ops_test.py",
    *["AudioSpectrogram", "DecodeWav", "EncodeWav", "Mfcc"],
  ),
  TestedIn(
    "tensorflow/contrib/image/image_test.py",
    *["ImageProjectiveTransform", "ImageProjectiveTransformV2"],
  ),
]
