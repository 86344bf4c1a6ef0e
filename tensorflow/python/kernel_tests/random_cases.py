"""Random ops have no reference to compare with; their tests look at streams and distributions."""

from tensorflow.python.kernel_tests.op_case import TestedIn

CASES = [
  TestedIn(
    "tensorflow/python/ops/random_ops_test.py",
    "Multinomial",
    "RandomGamma",
    "RandomGammaGrad",
    "RandomPoissonV2",
    "RandomShuffle",
    "RandomStandardNormal",
    "RandomUniform",
    "RandomUniformInt",
    "StatelessMultinomial",
    "StatelessRandomNormal",
    "StatelessRandomUniform",
    "StatelessRandomUniformInt",
    "StatelessTruncatedNormal",
    "TruncatedNormal",
  ),
  TestedIn(
    "tensorflow/python/ops/candidate_sampling_ops_test.py",
    "AllCandidateSampler",
    "ComputeAccidentalHits",
    "FixedUnigramCandidateSampler",
    "LearnedUnigramCandidateSampler",
    "LogUniformCandidateSampler",
    "UniformCandidateSampler",
  ),
]
