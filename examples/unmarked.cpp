// A program that knows nothing of libprof. Options name its pipeline, and say that a call with a
// null second argument only asks for a size.
//
//   options="pipeline=text::rank_words query=text::rank_words:arg2==0"
//   g++ -O2 $(prof flags g++ $options) unmarked.cpp -o unmarked && ./unmarked
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace text {

using Words = std::vector<std::string>;

std::map<std::string, int> count(const Words &words) {
  std::map<std::string, int> counts;
  for (const std::string &word : words)
    counts[word]++;
  return counts;
}

// Fills `ranked` with the distinct words, commonest first, and returns how many there are. With a
// null `ranked`, it returns how many there can be.
size_t rank_words(const Words &words, std::string *ranked) {
  if (!ranked)
    return words.size();
  std::vector<std::pair<int, std::string>> order;
  for (const auto &[word, times] : count(words))
    order.emplace_back(-times, word);
  std::sort(order.begin(), order.end());
  for (size_t i = 0; i < order.size(); i++)
    ranked[i] = order[i].second;
  return order.size();
}

} // namespace text

int main() {
  text::Words words(20000), ranked;
  for (size_t i = 0; i < words.size(); i++)
    words[i] = "w" + std::to_string(i * i % 5000);
  for (int i = 0; i < 50; i++) {
    ranked.resize(text::rank_words(words, nullptr));
    ranked.resize(text::rank_words(words, ranked.data()));
  }
  std::printf("the commonest word is %s\n", ranked[0].c_str());
}
