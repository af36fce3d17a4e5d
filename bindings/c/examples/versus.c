// Asks a person for the first side's moves, and has the computer play the second.
//
//   ./versus examples/monsters duel '["Cindercub", "Brookfin"]'

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tiltyard.h"

static void check(TiltyardStatus status) {
  if (status != TILTYARD_OK) {
    fprintf(stderr, "%s\n", tiltyard_message());
    exit(1);
  }
}

static const char *text_at(const TiltyardValue *value, const char *path) {
  const char *text;
  check(tiltyard_get_text(value, path, &text));
  return text;
}

static size_t length_at(const TiltyardValue *value, const char *path) {
  size_t length;
  check(tiltyard_get_length(value, path, &length));
  return length;
}

// Gives false if the input has ended.
static bool ask(const TiltyardValue *waiting, size_t *index) {
  size_t count = length_at(waiting, "options");
  char path[40], line[80];
  printf("Which %s?\n", text_at(waiting, "name"));
  for (size_t at = 0; at < count; at++) {
    // An option may be a name, a number or a record, and any of those has its JSON.
    const char *option;
    snprintf(path, sizeof path, "options/%zu", at);
    check(tiltyard_get_json(waiting, path, &option));
    printf("  %zu) %s\n", at + 1, option);
  }
  while (fflush(stdout), fgets(line, sizeof line, stdin)) {
    *index = strtoul(line, NULL, 10) - 1;
    if (*index < count) return true;
    printf("Type a number from 1 to %zu.\n", count);
  }
  return false;
}

static void take(TiltyardBattle *battle, size_t index) {
  TiltyardValue *events;
  char path[40];
  check(tiltyard_battle_choose(battle, index, &events));
  for (size_t at = 0; at < length_at(events, ""); at++) {
    snprintf(path, sizeof path, "%zu/text", at);
    puts(text_at(events, path));
  }
  tiltyard_value_free(events);
}

int main(int count, char **words) {
  if (count != 4) return fputs("Give a pack, a battle's name, and its arguments as JSON.\n", stderr), 2;
  TiltyardPack *pack;
  TiltyardFunction *function;
  TiltyardValue *arguments, *computer, *waiting, *played;
  TiltyardBattle *battle;
  check(tiltyard_pack_load(words[1], &pack));
  check(tiltyard_pack_function(pack, words[2], &function));
  check(tiltyard_value_parse(words[3], &arguments));
  check(tiltyard_value_parse("{\"players\": \"search:200\"}", &computer));
  check(tiltyard_start(function, arguments, (uint64_t)time(NULL), 0, &battle));

  bool goes_on = true;
  while (check(tiltyard_battle_waiting(battle, &waiting)), waiting && goes_on) {
    size_t index;
    if (strcmp(text_at(waiting, "side"), "first") == 0) {
      goes_on = ask(waiting, &index);
    } else {
      check(tiltyard_battle_suggest(battle, computer, NULL, &index));
    }
    if (goes_on) take(battle, index);
    tiltyard_value_free(waiting);
  }
  check(tiltyard_battle_played(battle, &played));
  if (goes_on) printf("The outcome is: %s\n", text_at(played, "outcome"));

  tiltyard_value_free(played);
  tiltyard_value_free(waiting);
  tiltyard_battle_free(battle);
  tiltyard_value_free(computer);
  tiltyard_value_free(arguments);
  tiltyard_function_free(function);
  tiltyard_pack_free(pack);
  return 0;
}
