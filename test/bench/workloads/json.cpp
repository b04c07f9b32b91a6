// nlohmann/json parses, walks and dumps a document of orders.
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

using nlohmann::json;

static std::string make_document() {
  std::string text = "[";
  for (int id = 0; id < 2000; id++) {
    text += id ? ",\n" : "\n";
    text += R"({"id": )" + std::to_string(id) + R"(, "customer": "Zo\u00eb number )" +
            std::to_string(id * 7919 % 1000) + R"(", "paid": )" + (id % 3 ? "true" : "false") +
            R"(, "note": null, "lines": [)";
    for (int line = 0; line <= id % 4; line++)
      text += std::string(line ? ", " : "") + R"({"item": "part-)" + std::to_string(id ^ line) +
              R"(", "count": )" + std::to_string(line + 1) + R"(, "price": )" +
              std::to_string(id * 0.37 + line) + R"(, "tags": ["new", "in \"stock\""]})";
    text += "]}";
  }
  return text + "]";
}

static double walk(const json &value) {
  if (value.is_number())
    return value.get<double>();
  if (value.is_string())
    return static_cast<double>(value.get_ref<const std::string &>().size());
  double sum = 0;
  if (value.is_structured())
    for (const json &child : value)
      sum += walk(child);
  return sum;
}

int main(int argc, char **argv) {
  long rounds = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 40;
  const std::string text = make_document();
  double checksum = 0;
  for (long i = 0; i < rounds; i++) {
    const json document = json::parse(text);
    checksum += walk(document) + static_cast<double>(document.dump(2).size());
  }
  std::printf("%.0f\n", checksum);
}
