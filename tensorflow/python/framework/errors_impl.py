"""The exceptions of `tf.errors`: one class for each status code of the back end."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tensorflow.python.util.tf_export import tf_export

if TYPE_CHECKING:
  from tensorflow.python.framework.ops import Operation

OK = tf_export("errors.OK")(0)
CANCELLED = tf_export("errors.CANCELLED")(1)
UNKNOWN = tf_export("errors.UNKNOWN")(2)
INVALID_ARGUMENT = tf_export("errors.INVALID_ARGUMENT")(3)
DEADLINE_EXCEEDED = tf_export("errors.DEADLINE_EXCEEDED")(4)
NOT_FOUND = tf_export("errors.NOT_FOUND")(5)
ALREADY_EXISTS = tf_export("errors.ALREADY_EXISTS")(6)
PERMISSION_DENIED = tf_export("errors.PERMISSION_DENIED")(7)
RESOURCE_EXHAUSTED = tf_export("errors.RESOURCE_EXHAUSTED")(8)
FAILED_PRECONDITION = tf_export("errors.FAILED_PRECONDITION")(9)
ABORTED = tf_export("errors.ABORTED")(10)
OUT_OF_RANGE = tf_export("errors.OUT_OF_RANGE")(11)
UNIMPLEMENTED = tf_export("errors.UNIMPLEMENTED")(12)
INTERNAL = tf_export("errors.INTERNAL")(13)
UNAVAILABLE = tf_export("errors.UNAVAILABLE")(14)
DATA_LOSS = tf_export("errors.DATA_LOSS")(15)
UNAUTHENTICATED = tf_export("errors.UNAUTHENTICATED")(16)


@tf_export("errors.OpError", "OpError")
class OpError(Exception):
  """A failure in the back end."""

  def __init__(self, node_def: Any, op: Operation | None, message: str, error_code: int) -> None:
    super().__init__(message)
    self._node_def = node_def
    self._op = op
    self._message = message
    self._error_code = error_code

  @property
  def message(self) -> str:
    return self._message

  @property
  def error_code(self) -> int:
    """One of `tf.errors.INVALID_ARGUMENT` and its like."""
    return self._error_code

  @property
  def op(self) -> Operation | None:
    """The operation that failed, if it is one of the graph's."""
    return self._op

  @property
  def node_def(self) -> Any:
    """The `NodeDef` of the operation that failed, if there is one."""
    if self._node_def is None and self._op is not None:
      return self._op.node_def
    return self._node_def

  def __str__(self) -> str:
    return str(self._message)

  def __reduce__(self) -> tuple[Any, ...]:
    """Leaves out the operation, which cannot leave its process."""
    return Exception.__new__, (type(self), *self.args), vars(self) | {"_op": None}


class _CodedError(OpError):
  """An error whose class implies its code."""

  _CODE: int

  def __init__(self, node_def: Any, op: Operation | None, message: str) -> None:
    super().__init__(node_def, op, message, self._CODE)


@tf_export("errors.CancelledError")
class CancelledError(_CodedError):
  """The run was cancelled, usually because its session or queue was closed."""

  _CODE = CANCELLED


@tf_export("errors.UnknownError")
class UnknownError(_CodedError):
  """A failure that fits no other class, such as an exception inside `py_func`."""

  _CODE = UNKNOWN

  def __init__(
    self, node_def: Any, op: Operation | None, message: str, error_code: int = UNKNOWN
  ) -> None:
    OpError.__init__(self, node_def, op, message, error_code)


@tf_export("errors.InvalidArgumentError")
class InvalidArgumentError(_CodedError):
  """An op was given a value that it cannot take, or a placeholder was not fed."""

  _CODE = INVALID_ARGUMENT


@tf_export("errors.DeadlineExceededError")
class DeadlineExceededError(_CodedError):
  """The run took longer than its timeout."""

  _CODE = DEADLINE_EXCEEDED


@tf_export("errors.NotFoundError")
class NotFoundError(_CodedError):
  """A file, checkpoint entry, op or the like does not exist."""

  _CODE = NOT_FOUND


@tf_export("errors.AlreadyExistsError")
class AlreadyExistsError(_CodedError):
  """What was to be created exists already."""

  _CODE = ALREADY_EXISTS


@tf_export("errors.PermissionDeniedError")
class PermissionDeniedError(_CodedError):
  """The process may not do this, such as read a certain file."""

  _CODE = PERMISSION_DENIED


@tf_export("errors.ResourceExhaustedError")
class ResourceExhaustedError(_CodedError):
  """Memory or disk space ran out."""

  _CODE = RESOURCE_EXHAUSTED


@tf_export("errors.FailedPreconditionError")
class FailedPreconditionError(_CodedError):
  """Something must be done first; most often, a variable must be initialised."""

  _CODE = FAILED_PRECONDITION


@tf_export("errors.AbortedError")
class AbortedError(_CodedError):
  """The run was ended by something that happened meanwhile, such as a restart."""

  _CODE = ABORTED


@tf_export("errors.OutOfRangeError")
class OutOfRangeError(_CodedError):
  """The input has ended. Training loops catch this to know when to stop."""

  _CODE = OUT_OF_RANGE


@tf_export("errors.UnimplementedError")
class UnimplementedError(_CodedError):
  """The op, option or case is not supported."""

  _CODE = UNIMPLEMENTED


@tf_export("errors.InternalError")
class InternalError(_CodedError):
  """The back end found one of its own invariants broken."""

  _CODE = INTERNAL


@tf_export("errors.UnavailableError")
class UnavailableError(_CodedError):
  """A server or device cannot be reached for now."""

  _CODE = UNAVAILABLE


@tf_export("errors.DataLossError")
class DataLossError(_CodedError):
  """A file is damaged or cut short."""

  _CODE = DATA_LOSS


@tf_export("errors.UnauthenticatedError")
class UnauthenticatedError(_CodedError):
  """The request lacks valid credentials."""

  _CODE = UNAUTHENTICATED


_CLASSES = {error._CODE: error for error in _CodedError.__subclasses__()}
_CODES: dict[type, int] = {error: code for code, error in _CLASSES.items()}


@tf_export("errors.exception_type_from_error_code")
def exception_type_from_error_code(error_code: int) -> type[_CodedError]:
  """Returns the class of errors with this code."""
  return _CLASSES[error_code]


@tf_export("errors.error_code_from_exception_type")
def error_code_from_exception_type(cls: type[OpError]) -> int:
  """Returns the code of this class of errors."""
  return _CODES.get(cls, UNKNOWN)


def from_status(code: int, message: str) -> OpError:
  """Returns the exception for a failed call of the C API. The native module calls this."""
  if code not in _CLASSES:
    return UnknownError(None, None, message, code)
  return _CLASSES[code](None, None, message)


@tf_export("errors.raise_exception_on_not_ok_status")
class raise_exception_on_not_ok_status:
  """Yields the `status` that TensorBoard passes to native calls. Ours raise by themselves."""

  def __enter__(self) -> None:
    return None

  def __exit__(self, *exception: object) -> None:
    return None
