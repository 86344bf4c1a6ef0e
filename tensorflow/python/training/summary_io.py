"""The names that summary files had under `tf.train`, which programs still import."""

from tensorflow.python.summary.summary_iterator import summary_iterator as summary_iterator
from tensorflow.python.summary.writer import writer, writer_cache

SummaryWriter = writer.FileWriter
SummaryWriterCache = writer_cache.FileWriterCache
