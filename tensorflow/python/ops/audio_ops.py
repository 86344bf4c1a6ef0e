"""The public names of the ops on sound."""

from tensorflow.python.ops import gen_audio_ops
from tensorflow.python.util.tf_export import tf_export

decode_wav = tf_export("audio.decode_wav")(gen_audio_ops.decode_wav)
encode_wav = tf_export("audio.encode_wav")(gen_audio_ops.encode_wav)
