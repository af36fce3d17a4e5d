// Plays a duel, asks for its odds, and calls a formula with a monster of the game's own.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tiltyard.h"

static void check(TiltyardStatus status) {
  if (status != TILTYARD_OK) {
    fprintf(stderr, "%s\n", tiltyard_message());
    exit(1);
  }
}

int main(void) {
  TiltyardPack *pack;
  TiltyardFunction *duel, *damage;
  check(tiltyard_pack_load("duel", &pack));
  check(tiltyard_pack_function(pack, "duel", &duel));
  check(tiltyard_pack_function(pack, "damage", &damage));
  tiltyard_pack_free(pack);

  TiltyardValue *fighters, *played, *odds;
  check(tiltyard_value_parse("[\"Warrior\", \"Wizard\"]", &fighters));
  check(tiltyard_play(duel, fighters, 7, 0, &played));
  const char *events;
  check(tiltyard_get_json(played, "events", &events));
  puts(events);

  double loss;
  check(tiltyard_odds(duel, fighters, NULL, NULL, &odds));
  check(tiltyard_get_float(odds, "outcomes/loss", &loss));
  printf("The Warrior loses %.4f%% of the time.\n", 100 * loss);

  // Keep the arguments, and change only what has changed.
  TiltyardValue *arguments;
  check(tiltyard_value_parse("[{\"name\": \"Ogre\", \"hp\": 200}, \"Warrior\"]", &arguments));
  for (int64_t atk = 30; atk <= 50; atk += 10) {
    TiltyardValue *result;
    int64_t dealt;
    check(tiltyard_set_int(arguments, "0/atk", atk));
    check(tiltyard_call(damage, arguments, &result));
    check(tiltyard_get_int(result, "", &dealt));
    printf("An ogre with %" PRId64 " atk deals %" PRId64 ".\n", atk, dealt);
    tiltyard_value_free(result);
  }

  tiltyard_value_free(arguments);
  tiltyard_value_free(odds);
  tiltyard_value_free(played);
  tiltyard_value_free(fighters);
  tiltyard_function_free(damage);
  tiltyard_function_free(duel);
  return 0;
}
