// Special functions, in double precision. Outside its domain, each is NaN.
#pragma once

namespace headrace::special {

double LogGamma(double x);  // ln |gamma(x)|
double Digamma(double x);
double Polygamma(double order, double x);
double Zeta(double s, double q);  // Hurwitz's: the sum of (q + k)^-s over k >= 0.

// The regularised incomplete gamma functions P and Q, and the derivative of P by `a`.
double LowerGamma(double a, double x);
double UpperGamma(double a, double x);
double LowerGammaSlope(double a, double x);

double IncompleteBeta(double a, double b, double x);  // Regularised.

// exp(-|x|) times the modified Bessel function of the first kind, of order 0 or 1.
double ScaledBesselI(int order, double x);

}  // namespace headrace::special
