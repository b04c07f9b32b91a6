/* Duktape runs a script of mixed work: objects, strings, regular expressions, JSON, sorting,
 * closures and arithmetic. Build it with /usr/share/duktape/duktape.c. */
#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>

static const char script[] =
    "var seed = 1;\n"
    "function random(n) { seed = seed * 16807 % 2147483647; return seed % n; }\n"
    "var words = 'amber birch cedar delta ember fjord grove heath inlet juniper'.split(' ');\n"
    "function word() { return words[random(words.length)]; }\n"

    "function Order(id) {\n"
    "  this.id = id; this.customer = word() + '.' + word() + '@example.org'; this.lines = [];\n"
    "  for (var n = 1 + random(5); n > 0; n--)\n"
    "    this.lines.push({item: word(), count: 1 + random(9), cents: 99 + random(5000)});\n"
    "}\n"
    "function total(order) {\n"
    "  return order.lines.reduce(function (sum, l) { return sum + l.count * l.cents; }, 0);\n"
    "}\n"
    "function accounts() {\n"
    "  var orders = [], spent = {};\n"
    "  for (var id = 0; id < 400; id++) orders.push(new Order(id));\n"
    "  orders = JSON.parse(JSON.stringify(orders));\n"
    "  orders.sort(function (a, b) {\n"
    "    return a.customer < b.customer ? -1 : a.customer > b.customer ? 1 : a.id - b.id;\n"
    "  });\n"
    "  orders.forEach(function (o) { spent[o.customer] = (spent[o.customer] || 0) + total(o); });\n"
    "  return Object.keys(spent).length + total(orders[0]);\n"
    "}\n"

    "function logs() {\n"
    "  var lines = [], bytes = 0;\n"
    "  for (var i = 0; i < 600; i++)\n"
    "    lines.push('GET /' + word() + '/' + random(999) + ' 200 ' + random(9999));\n"
    "  var text = lines.join('\\n').replace(/\\/(\\d+)/g, '/id-$1');\n"
    "  text.split('\\n').forEach(function (line) {\n"
    "    var match = /^(\\w+) (\\S+) (\\d+) (\\d+)$/.exec(line);\n"
    "    bytes += parseInt(match[4], 10) + match[2].toUpperCase().indexOf('ID');\n"
    "  });\n"
    "  return bytes;\n"
    "}\n"

    "function insert(node, key) {\n"
    "  if (!node) return {key: key, left: null, right: null};\n"
    "  if (key < node.key) node.left = insert(node.left, key);\n"
    "  else node.right = insert(node.right, key);\n"
    "  return node;\n"
    "}\n"
    "function depth(node) { return node ? 1 + Math.max(depth(node.left), depth(node.right)) : 0; "
    "}\n"
    "function tree() {\n"
    "  for (var root = null, i = 0; i < 1000; i++) root = insert(root, random(100000));\n"
    "  return depth(root);\n"
    "}\n"

    "function primes() {\n"
    "  var composite = new Uint8Array(10000), sum = 0;\n"
    "  for (var i = 2; i < composite.length; i++) {\n"
    "    if (composite[i]) continue;\n"
    "    sum += Math.floor(Math.sqrt(i));\n"
    "    for (var j = i * i; j < composite.length; j += i) composite[j] = 1;\n"
    "  }\n"
    "  return sum;\n"
    "}\n"

    "for (var checksum = 0; rounds > 0; rounds--)\n"
    "  checksum += accounts() + logs() + tree() + primes();\n"
    "checksum;\n";

int main(int argc, char **argv) {
  duk_context *context = duk_create_heap_default();
  if (!context)
    return 1;
  duk_push_int(context, argc > 1 ? (int)strtol(argv[1], NULL, 10) : 20);
  duk_put_global_string(context, "rounds");
  int failed = duk_peval_string(context, script);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
