// Under a hardened runtime, a program that asks for executable memory is killed. This one counts such requests, and needs
// to be linked with the static library.

#define _GNU_SOURCE
#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tiltyard.h"

static volatile int requests;

int mprotect(void *start, size_t length, int protection) {
  requests += (protection & PROT_EXEC) != 0;
  return syscall(SYS_mprotect, start, length, protection);
}

static const char RULES[] =
    "battle climb() {\n"
    "  var height = 0\n"
    "  for _ in 1..20 { height += roll(0, choose(first, \"reach\", 1..3)) }\n"
    "  return if height > 28 { win } else { loss }\n"
    "}\n";

static double win(const char *options_as_json) {
  TiltyardFile file = {"a.tilt", (const uint8_t *)RULES, strlen(RULES)};
  TiltyardPack *pack;
  TiltyardFunction *climb;
  TiltyardValue *options, *odds;
  double share;
  assert(tiltyard_pack_from_files(&file, 1, &pack) == TILTYARD_OK);
  assert(tiltyard_pack_function(pack, "climb", &climb) == TILTYARD_OK);
  assert(tiltyard_value_parse(options_as_json, &options) == TILTYARD_OK);
  assert(tiltyard_odds(climb, NULL, options, NULL, &odds) == TILTYARD_OK);
  assert(tiltyard_get_float(odds, "outcomes/win", &share) == TILTYARD_OK);
  return share;
}

int main(void) {
  const char *all[] = {"{\"players\": \"random\", \"simulate\": 300000}", "{\"players\": \"search:1000\", \"simulate\": 16}"};
  double interpreted[] = {win(all[0]), win(all[1])};
  assert(requests == 0);
  tiltyard_allow_machine_code(true);
  for (int at = 0; at < 2; at++) {
    requests = 0;
    assert(win(all[at]) == interpreted[at] && requests > 0);
  }
}
