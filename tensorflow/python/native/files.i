// Files, records and checkpoints.

%typemap(in, numinputs=0) int64_t statistics[3] (int64_t slots[3]) { $1 = slots; }
%typemap(argout) int64_t statistics[3] {
  Py_DECREF($result);
  %guarded($result = py::ToPython(std::vector<int64_t>($1, $1 + 3)).release())
}

%typemap(in) (void* into, size_t capacity) (Py_buffer view = {}) {
  if (PyObject_GetBuffer($input, &view, PyBUF_WRITABLE) != 0) SWIG_fail;
  $1 = view.buf;
  $2 = view.len;
}
%typemap(freearg) (void* into, size_t capacity) { PyBuffer_Release(&view$argnum); }

%typemap(out) TF_Tensor* TF_CheckpointReaderGetTensor {
  %guarded($result = $1 == nullptr ? Py_NewRef(Py_None)
                                   : py::ToArrayOrScalar(py::OwnedTensor($1)).release())
}

// The other functions keep the GIL, which is what makes their objects safe for Python's threads.
%without_gil(TF_CheckpointReaderGetTensor)
%without_gil(TF_FileCopy)
%without_gil(TF_FileDelete)
%without_gil(TF_FileGlob)
%without_gil(TF_FileWriteAtomically)
%without_gil(TF_InputFileRead)
%without_gil(TF_NewInputFile)
%without_gil(TF_NewOutputFile)
%without_gil(TF_NewRecordReader)
%without_gil(TF_NewRecordWriter)

%include "tensorflow/c/tf_files.h"
