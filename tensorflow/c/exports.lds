/* libtensorflow.so shows nothing but the C API. */
{
  global: TF_*;
  local: *;
};
