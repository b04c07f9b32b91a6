// Both demanglers' spellings of a function give the same row name.
#include "check.h"
#include "plain_name.h"

static const char *const cases[][2] = {
    {"img::Tile<float, std::vector<int> >::blur<3>", "img::Tile::blur"},
    {"pick<((1)>(2))>::run", "pick::run"},
    {"label[abi:cxx11]", "label"},
    {"(anonymous namespace)::step", "(anonymous namespace)::step"},
    {"Row::operator[]", "Row::operator[]"},
    {"Row::operator()<int>", "Row::operator()"},
    {"Row<int>::operator->", "Row::operator->"},
    {"operator==<Row<int>, decltype(nullptr)>", "operator=="},
    {"operator< <int>", "operator<"},
    {"operator<<int>", "operator<"},
    {"operator<< <int>", "operator<<"},
    {"operator<<<int>", "operator<<"},
    {"operator<<", "operator<<"},
    {"Row::operator new[]", "Row::operator new[]"},
    {"call<&Row::operator< >", "call"},
    {"Row::sum(int) const &::Local::add", "Row::sum::Local::add"},
    {"main::{lambda(std::pair<int, int>)#2}::operator()", "main::lambda::operator()"},
    {"sum(int)::'lambda0'(std::pair<int, int>)::operator()", "sum::lambda::operator()"},
    {"main::$_12::operator()", "main::lambda::operator()"},
    {"cut<short", "cut"},
};

int main(void) {
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    char *name = plain_name(cases[i][0]);
    CHECK_STR(name, cases[i][1]);
    free(name);
  }
}
