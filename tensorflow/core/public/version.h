#pragma once

#define HEADRACE_VERSION "0.1.0"

// The TensorFlow release whose API is implemented.
#define TF_VERSION_STRING "1.15.5"

// The GraphDef version that we write and read up to (1.15's), and the oldest that we deal with.
#define TF_GRAPH_DEF_VERSION 134
#define TF_GRAPH_DEF_VERSION_MIN_CONSUMER 0
#define TF_GRAPH_DEF_VERSION_MIN_PRODUCER 0
