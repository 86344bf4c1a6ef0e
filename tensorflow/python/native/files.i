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

// Like %without_gil, for a function that may wait for a pipe.
%define %interruptible(FUNCTION)
%exception FUNCTION {
  {
    py::GilRelease released;
    const py::SignalsInterrupt signals(&released);
    $action
  }
  if (PyErr_Occurred() != nullptr) SWIG_fail;
}
%enddef

// The same, but it lets go of the GIL only now and then during a wait.
%define %interruptible_with_gil(FUNCTION)
%exception FUNCTION {
  const py::SignalsInterrupt signals(nullptr);
  $action
  if (PyErr_Occurred() != nullptr) SWIG_fail;
}
%enddef

// The other functions keep the GIL, which is what makes their objects safe for Python's threads.
%without_gil(TF_CheckpointReaderGetTensor)
%without_gil(TF_FileDelete)
%without_gil(TF_FileGlob)
%without_gil(TF_FileWriteAtomically)
%interruptible(TF_FileCopy)
%interruptible(TF_InputFileRead)
%interruptible(TF_NewInputFile)
%interruptible(TF_NewOutputFile)
%interruptible(TF_NewRecordReader)
%interruptible(TF_NewRecordWriter)
%interruptible_with_gil(TF_OutputFileClose)
%interruptible_with_gil(TF_OutputFileFlush)
%interruptible_with_gil(TF_OutputFileWrite)
%interruptible_with_gil(TF_RecordReaderNext)
%interruptible_with_gil(TF_RecordWriterClose)
%interruptible_with_gil(TF_RecordWriterFlush)
%interruptible_with_gil(TF_RecordWriterWrite)

%include "tensorflow/c/tf_files.h"
