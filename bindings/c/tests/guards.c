// Every function of the library, with good input and with bad.

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tiltyard.h"

static int passed, failed;

#define EXPECT(holds) \
  ((holds) ? (void)passed++ : (void)(failed++, printf("line %d: %s\n%s\n", __LINE__, #holds, tiltyard_message())))
#define OK(call) EXPECT((call) == TILTYARD_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(tiltyard_message(), (words)))
#define REFUSED(call, words) FAILS(call, TILTYARD_INPUT_ERROR, words)

static const char RULES[] =
    "param bonus = 1\n"
    "record Unit { name: text, hp: int in 1..99, flies: bool = false, aim: float = 1.0 }\n"
    "fn same(unit: Unit) -> Unit { return unit }\n"
    "fn share(of: int) -> int { return 10 * bonus // of }\n"
    "fn hit(var unit: Unit) { let roll = 1d6\n unit.hp -= roll\n log hit \"{roll / 2}\" }\n"
    "battle toss() { return if 1d4 == 1 { win } else { loss } }\n"
    "battle climb(var height: int) {\n"
    "  while height < 10 { height += choose(first, \"step\", [1, 20, 3]) + 1d6 }\n"
    "  return if height < 20 { win } else { loss }\n"
    "}\n";

static int64_t fixed_roll(void *face, int64_t low, int64_t high) {
  EXPECT(low == 1 && high == 6);
  return *(int64_t *)face;
}

static bool has_json(const TiltyardValue *value, const char *path, const char *wanted) {
  const char *json;
  return tiltyard_get_json(value, path, &json) == TILTYARD_OK && strcmp(json, wanted) == 0;
}

static TiltyardFunction *find(const TiltyardPack *pack, const char *name) {
  TiltyardFunction *function;
  OK(tiltyard_pack_function(pack, name, &function));
  return function;
}

static TiltyardValue *parse(const char *json) {
  TiltyardValue *value;
  OK(tiltyard_value_parse(json, &value));
  return value;
}

static void values_go_in_and_come_out(const TiltyardPack *pack) {
  TiltyardFunction *same = find(pack, "same");
  TiltyardValue *arguments = parse("[]"), *result;
  OK(tiltyard_set_text(arguments, "0/name", "Zo\xc3\xab \"{Z}\""));
  OK(tiltyard_set_int(arguments, "0/hp", 7));
  OK(tiltyard_set_bool(arguments, "0/flies", true));
  OK(tiltyard_set_float(arguments, "0/aim", 0.25));
  OK(tiltyard_call(same, arguments, &result));

  const char *name;
  int64_t hp;
  bool flies;
  double aim;
  size_t length;
  OK(tiltyard_get_text(result, "name", &name));
  OK(tiltyard_get_int(result, "hp", &hp));
  OK(tiltyard_get_bool(result, "flies", &flies));
  OK(tiltyard_get_float(result, "aim", &aim));
  OK(tiltyard_get_length(arguments, "", &length));
  EXPECT(has_json(result, "hp", "7"));
  EXPECT(strcmp(name, "Zo\xc3\xab \"{Z}\"") == 0 && hp == 7 && flies && aim == 0.25 && length == 1);
  REFUSED(tiltyard_get_int(result, "aim", &hp), "`aim` is `0.25`, not a whole number");
  REFUSED(tiltyard_get_int(result, "pv", &hp), "a record of (name, hp, flies, aim)");
  tiltyard_value_free(result);

  REFUSED(tiltyard_set_float(arguments, "0/aim", NAN), "`0/aim` cannot be NaN");
  REFUSED(tiltyard_set_int(arguments, "5/hp", 1), "a list of 1");
  REFUSED(tiltyard_set_int(arguments, "1/team/3", 1), "no `3`");
  REFUSED(tiltyard_set_text(arguments, "0/name", "\xff"), "not UTF-8");
  OK(tiltyard_get_length(arguments, "", &length));
  EXPECT(length == 1);
  OK(tiltyard_set_int(arguments, "0/hp", 100));
  REFUSED(tiltyard_call(same, arguments, &result), "`unit.hp`");
  EXPECT(result == NULL);
  OK(tiltyard_set_text(arguments, "0/hp", "lots"));
  REFUSED(tiltyard_call(same, arguments, &result), "`unit.hp`");
  tiltyard_value_free(arguments);
  tiltyard_function_free(same);
}

static void the_host_rolls(const TiltyardPack *pack) {
  TiltyardFunction *hit = find(pack, "hit");
  TiltyardValue *imp = parse("[{\"name\": \"Imp\", \"hp\": 9}]"), *played;
  int64_t face = 5;
  OK(tiltyard_play_with(hit, imp, fixed_roll, &face, &played));
  EXPECT(has_json(played, "changed/unit/hp", "4"));
  EXPECT(has_json(played, "events/0/values/roll ~1 2", "2.5"));
  tiltyard_value_free(played);
  face = 7;
  REFUSED(tiltyard_play_with(hit, imp, fixed_roll, &face, &played), "gave 7 for a roll from 1 to 6");
  REFUSED(tiltyard_play_with(hit, imp, NULL, NULL, &played), "`roll` is NULL");
  tiltyard_value_free(imp);
  tiltyard_function_free(hit);
}

static void params_change_and_rules_fail(const TiltyardPack *pack) {
  TiltyardValue *values = parse("{\"bonus\": 3}"), *arguments = parse("[2]"), *result;
  TiltyardPack *changed;
  OK(tiltyard_pack_with_values(pack, values, &changed));
  TiltyardFunction *share = find(changed, "share");
  tiltyard_pack_free(changed);
  OK(tiltyard_call(share, arguments, &result));
  EXPECT(has_json(result, "", "15"));
  tiltyard_value_free(result);
  OK(tiltyard_set_int(arguments, "0", 0));
  FAILS(tiltyard_call(share, arguments, &result), TILTYARD_RULES_ERROR, "rules.tilt:4");
  REFUSED(tiltyard_call(share, values, &result), "must be a list");
  OK(tiltyard_set_float(values, "bonus", 0.5));
  REFUSED(tiltyard_pack_with_values(pack, values, &changed), "`bonus`");
  tiltyard_value_free(values);
  tiltyard_value_free(arguments);
  tiltyard_function_free(share);
}

static void odds_can_be_cancelled(const TiltyardPack *pack) {
  TiltyardFunction *toss = find(pack, "toss");
  TiltyardCancel *cancel = tiltyard_cancel_new();
  TiltyardValue *odds;
  TiltyardValue *options = parse("{\"simulate\": 50, \"threads\": 1}");
  OK(tiltyard_odds(toss, NULL, options, NULL, &odds));
  EXPECT(has_json(odds, "battles", "50"));
  tiltyard_value_free(odds);
  OK(tiltyard_set_int(options, "seed", -1));
  REFUSED(tiltyard_odds(toss, NULL, options, NULL, &odds), "`seed` cannot be -1");
  tiltyard_value_free(options);
  OK(tiltyard_odds(toss, NULL, NULL, cancel, &odds));
  EXPECT(has_json(odds, "outcomes/win", "0.25"));
  tiltyard_value_free(odds);
  tiltyard_cancel(cancel);
  FAILS(tiltyard_odds(toss, NULL, NULL, cancel, &odds), TILTYARD_CANCELLED, "cancelled");
  tiltyard_cancel_free(cancel);
  tiltyard_function_free(toss);
}

static void values_say_what_they_hold(void) {
  TiltyardValue *value = parse("{\"hp\": 1, \"aim\": 0.5}"), *names;
  TiltyardKind kind;
  OK(tiltyard_set_json(value, "aim", "[null]"));
  REFUSED(tiltyard_set_json(value, "aim", "[1,"), "not JSON");
  EXPECT(tiltyard_get_kind(value, "", &kind) == TILTYARD_OK && kind == TILTYARD_RECORD);
  EXPECT(tiltyard_get_kind(value, "aim/0", &kind) == TILTYARD_OK && kind == TILTYARD_NONE);
  OK(tiltyard_get_names(value, "", &names));
  EXPECT(has_json(names, "", "[\"hp\",\"aim\"]"));
  tiltyard_value_free(names);
  REFUSED(tiltyard_get_names(value, "hp", &names), "`hp` is `1`");
  tiltyard_value_free(value);
}

static void a_pack_describes_its_battles_and_its_failures(const TiltyardPack *pack) {
  TiltyardFunction *share = find(pack, "share"), *climb = find(pack, "climb");
  TiltyardValue *five = parse("[5]"), *zero = parse("[0]"), *leap = parse("{\"choices\": [20]}"), *value;
  OK(tiltyard_pack_contents(pack, &value));
  EXPECT(has_json(value, "battles/1/name", "\"climb\""));
  tiltyard_value_free(value);
  OK(tiltyard_play_as(climb, five, leap, NULL, NULL, &value));
  EXPECT(has_json(value, "outcome", "\"loss\""));
  tiltyard_value_free(value);
  OK(tiltyard_distribution(share, five, NULL, NULL, &value));
  EXPECT(has_json(value, "mean", "2.0"));
  tiltyard_value_free(value);
  FAILS(tiltyard_call(share, zero, &value), TILTYARD_RULES_ERROR, "rules.tilt:4");
  OK(tiltyard_failure(&value));
  EXPECT(has_json(value, "file", "\"rules.tilt\"") && has_json(value, "line", "4"));
  tiltyard_value_free(value);
  tiltyard_value_free(five);
  tiltyard_value_free(zero);
  tiltyard_value_free(leap);
  tiltyard_function_free(share);
  tiltyard_function_free(climb);
}

static void bad_input_is_refused(const TiltyardPack *good) {
  TiltyardPack *pack;
  TiltyardFunction *function;
  TiltyardValue *value;
  TiltyardFile broken = {"a.tilt", (const uint8_t *)"fn (", 4}, empty = {"a.tilt", NULL, 4};
  FAILS(tiltyard_pack_load("dule", &pack), TILTYARD_PACK_ERROR, "did you mean `duel`?");
  FAILS(tiltyard_pack_from_files(&broken, 1, &pack), TILTYARD_PACK_ERROR, "a.tilt:1:4");
  REFUSED(tiltyard_pack_from_files(&empty, 1, &pack), "`bytes` is NULL");
  REFUSED(tiltyard_pack_load(NULL, &pack), "`path` is NULL");
  REFUSED(tiltyard_pack_load("duel", NULL), "`out` is NULL");
  REFUSED(tiltyard_pack_function(good, "tos", &function), "did you mean `toss`?");
  REFUSED(tiltyard_play(NULL, NULL, 1, 0, &value), "`function` is NULL");
  REFUSED(tiltyard_value_parse("[1,", &value), "not JSON");
  tiltyard_pack_free(pack);
  tiltyard_function_free(function);
  tiltyard_value_free(value);
  tiltyard_cancel(NULL);
}

// Checks a part of a battle's state or of what it has played, and frees that.
static bool shows(TiltyardStatus read(const TiltyardBattle *, TiltyardValue **), const TiltyardBattle *battle,
                  const char *path, const char *wanted) {
  TiltyardValue *value;
  bool does = read(battle, &value) == TILTYARD_OK && has_json(value, path, wanted);
  tiltyard_value_free(value);
  return does;
}

static void a_battle_waits_for_its_player(const TiltyardPack *pack) {
  TiltyardFunction *climb = find(pack, "climb");
  TiltyardValue *arguments = parse("[3]"), *search = parse("{\"players\": \"search:50\", \"simulate\": 20}"), *value;
  TiltyardBattle *battle, *other;
  int64_t face = 2;
  size_t index;
  const char *saved;
  OK(tiltyard_start_with(climb, arguments, fixed_roll, &face, 1, &battle));
  EXPECT(shows(tiltyard_battle_waiting, battle, "options", "[1,20,3]"));
  REFUSED(tiltyard_battle_undo(battle), "nothing to take back");
  REFUSED(tiltyard_battle_choose(battle, 3, NULL), "from 0 to 2");
  REFUSED(tiltyard_battle_choose_named(battle, "2", &value), "not an option");
  EXPECT(value == NULL);
  OK(tiltyard_battle_choose(battle, 0, &value));
  EXPECT(has_json(value, "0/values/option", "1") && shows(tiltyard_battle_state, battle, "height", "6"));
  tiltyard_value_free(value);

  OK(tiltyard_battle_suggest(battle, search, NULL, &index));
  EXPECT(index != 1);
  OK(tiltyard_battle_advice(battle, search, NULL, &value));
  EXPECT(has_json(value, "options/1/option", "20") && has_json(value, "options/1/worth", "-1.0"));
  tiltyard_value_free(value);
  OK(tiltyard_battle_odds(battle, search, NULL, &value));
  EXPECT(has_json(value, "outcomes/win", "1.0"));
  tiltyard_value_free(value);

  OK(tiltyard_battle_copy(battle, &other));
  OK(tiltyard_battle_choose_named(other, "20", NULL));
  EXPECT(shows(tiltyard_battle_played, other, "outcome", "\"loss\""));
  OK(tiltyard_battle_waiting(other, &value));
  EXPECT(value == NULL);
  REFUSED(tiltyard_battle_choose(other, 0, NULL), "the battle is over");
  OK(tiltyard_battle_undo(other));
  EXPECT(shows(tiltyard_battle_state, other, "height", "6"));
  tiltyard_battle_free(other);

  OK(tiltyard_battle_save(battle, &value));
  OK(tiltyard_get_text(value, "", &saved));
  REFUSED(tiltyard_resume(pack, saved, NULL, NULL, &other), "the host's dice");
  REFUSED(tiltyard_resume(pack, saved + 1, fixed_roll, &face, &other), "damaged");
  OK(tiltyard_resume(pack, saved, fixed_roll, &face, &other));
  TiltyardValue *three = parse("3");
  REFUSED(tiltyard_battle_choose_value(other, search, NULL), "option");
  OK(tiltyard_battle_choose_value(other, three, NULL));
  tiltyard_value_free(three);
  EXPECT(shows(tiltyard_battle_state, other, "height", "11"));
  tiltyard_battle_free(other);
  tiltyard_battle_free(battle);

  OK(tiltyard_start(climb, arguments, 7, 0, &battle));
  REFUSED(tiltyard_battle_choose(NULL, 0, NULL), "`battle` is NULL");
  tiltyard_battle_free(battle);
  tiltyard_value_free(value);
  tiltyard_value_free(search);
  tiltyard_value_free(arguments);
  tiltyard_function_free(climb);
}

int main(void) {
  TiltyardFile file = {"rules.tilt", (const uint8_t *)RULES, sizeof RULES - 1};
  TiltyardPack *pack;
  OK(tiltyard_pack_from_files(&file, 1, &pack));
  EXPECT(strchr(tiltyard_version(), '.'));
  values_go_in_and_come_out(pack);
  the_host_rolls(pack);
  params_change_and_rules_fail(pack);
  odds_can_be_cancelled(pack);
  a_battle_waits_for_its_player(pack);
  values_say_what_they_hold();
  a_pack_describes_its_battles_and_its_failures(pack);
  bad_input_is_refused(pack);
  tiltyard_pack_free(pack);
  printf("%d passed, %d failed\n", passed, failed);
  return failed != 0;
}
