// A signature keeps what may tell a function from its namesakes, in few bytes.
#include "signature.h"
#include "check.h"

int main(void) {
  static const char *const cases[][3] = {
      {"_Z5scaleIfEvT_", "scale", "scale<float>(float)"},
      {"_ZNK3img4TileIfE4blurEi", "img::Tile::blur", "Tile<float>::blur(int) const"},
      {"_ZN3img4blurERKNS_5PlaneE", "img::blur (parallel loop)", "blur(Plane const&)"},
      {"_ZN3img4blurEN1a3TagE.cold", "img::blur", "blur(a::Tag)"},
      {"_ZZ4mainENKUlvE0_clEv", "main::lambda::operator()", "lambda#2::operator()() const"},
      {"_ZZ4mainENK3$_1clEv", "main::lambda::operator()", "lambda#2::operator()() const"},
      {"_Z3sumRKSt6vectorIiSaIiEE", "sum", "sum(vector<int> const&)"},
      {"_Z4findNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE", "find", "find(string)"},
      {"_ZN1AltIiEEbT_", "A::operator<", "operator<<int>(int)"},
      {"_Z3runIZ4mainEUlvE_EvT_", "run", "run<main::lambda#1>(main::lambda#1)"},
      {"_Z4swapI6MatrixIdLin1ELin1ELi0ELi9EEEvT_", "swap",
       "swap<Matrix<double, -1, -1, 0, 9>>(Matrix<..>)"},
      {"_Z5scaleIfEvT_", "another", ""},
      {"_Zbroken", "broken", ""},
      {"plain_c", "plain_c", ""}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    char signature[MOST_SIGNATURE_BYTES + 1];
    CHECK_STR(signature_of(cases[i][0], cases[i][1], signature) ? signature : "", cases[i][2]);
  }

  char symbol[256] = "_ZNK1A1fE";
  memset(symbol + strlen(symbol), 'i', 200);
  char signature[MOST_SIGNATURE_BYTES + 1];
  CHECK(signature_of(symbol, "A::f", signature));
  CHECK(strlen(signature) < 100 && strstr(signature, "..) const"));
}
