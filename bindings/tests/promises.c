/* The C library, used as a game would use it.
 *
 *   promises                 from the repository's root, checks each promise
 *   promises measure FILE    measures a tiny scene into a results file
 *   promises pass IN OUT     loads a snapshot, runs 60 ticks, and saves it */

#include "throng.h"

#include <dirent.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == THRONG_STATUS_OK)
#define FAILS(call, status, words)                                                                 \
    EXPECT((call) == THRONG_STATUS_##status && strstr(throng_last_error(), words))

static void expect(bool holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nlast error: %s\n", line, what, throng_last_error());
        exit(1);
    }
}

static bool near(throng_vec3 a, throng_vec3 b, float within) {
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z) <= within;
}

static void run(throng_simulation *crowd, int ticks) {
    while (ticks--)
        OK(throng_tick(crowd));
}

static throng_vec3 position_of(const throng_simulation *crowd, uint32_t agent) {
    throng_vec3 position;
    OK(throng_read_agent(crowd, agent, &position, NULL, NULL));
    return position;
}

static uint32_t spawn_at(throng_simulation *crowd, throng_vec3 position) {
    uint32_t agent;
    OK(throng_spawn(crowd, &(throng_newcomer){.position = position}, &agent));
    return agent;
}

static void write_file(const char *path, throng_buffer *buffer) {
    FILE *file = fopen(path, "wb");
    EXPECT(file && fwrite(buffer->data, 1, buffer->length, file) == buffer->length);
    EXPECT(fclose(file) == 0);
    throng_buffer_free(buffer);
}

static void add_text(throng_setup *setup, const char *path, const char *text) {
    OK(throng_setup_add_file(setup, path, (const uint8_t *)text, strlen(text)));
}

static void golden_hashes_hold(void) {
    FILE *golden = fopen("benches/tests/samples/golden-hashes.txt", "r");
    char word[6][32], options[512];
    uint64_t expected, found;
    int lines = 0;
    EXPECT(golden);
    while (fscanf(golden, "%31s %31s %31s %31s %31s %31s %" SCNx64, word[0], word[1], word[2],
                  word[3], word[4], word[5], &expected) == 7) {
        snprintf(options, sizeof options,
                 "{\"agents\": 200, \"selector\": \"%s\", \"planner\": \"%s\", "
                 "\"navigation\": \"%s\", \"avoidance\": \"%s\", \"lod\": \"%s\"}",
                 word[1], word[2], word[3], word[4], word[5]);
        throng_simulation *crowd;
        OK(throng_open(word[0], options, &crowd));
        run(crowd, 450);
        OK(throng_state_hash(crowd, &found));
        EXPECT(found == expected);
        throng_close(crowd);
        lines++;
    }
    EXPECT(lines >= 8 && feof(golden));
    fclose(golden);
}

static int threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = -2;
    EXPECT(tasks);
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

static void one_thread_starts_none(void) {
    uint64_t hashes[4];
    for (int asked = 1; asked <= 3; asked += 2) {
        throng_simulation *crowd;
        OK(throng_open("town", asked == 1 ? NULL : "{\"threads\": 3}", &crowd));
        run(crowd, 30);
        OK(throng_state_hash(crowd, &hashes[asked]));
        EXPECT(threads() == asked);
        throng_close(crowd);
    }
    EXPECT(hashes[1] == hashes[3]);
}

static void mistakes_give_a_status_and_a_message(void) {
    throng_simulation *crowd = (throng_simulation *)&crowd;
    FAILS(throng_open("twon", NULL, &crowd), REFUSED, "did you mean `town`");
    EXPECT(crowd == NULL);
    FAILS(throng_open(NULL, NULL, &crowd), NULL_POINTER, "`scenario`");
    FAILS(throng_open("town", NULL, NULL), NULL_POINTER, "`out`");
    FAILS(throng_open("\xff", NULL, &crowd), REFUSED, "UTF-8");
    FAILS(throng_open("town", "{\"agent\": 5}", &crowd), REFUSED, "unknown field `agent`");
    FAILS(throng_open("town", "[5]", &crowd), REFUSED, "JSON object");
    FAILS(throng_open("town", "{\"scale\": 0}", &crowd), REFUSED, "`scale`");
    FAILS(throng_open("town", "{\"agents\": 9, \"threads\": 0}", &crowd), REFUSED, "`threads`");
    FAILS(throng_load(NULL, (const uint8_t *)"THRONG", 6, NULL, &crowd), REFUSED, "cut off");
    FAILS(throng_load(NULL, NULL, 0, "{\"seed\": 2}", &crowd), REFUSED, "holds its own");
    FAILS(throng_tick(NULL), NULL_POINTER, "`simulation`");
    throng_close(NULL);

    OK(throng_open("town", "{\"agents\": 20}", &crowd));
    throng_vec3 positions[20], nowhere = {NAN, 0, 0};
    size_t count;
    FAILS(throng_read_agents(crowd, NULL, positions, NULL, NULL, 19, &count), TOO_SMALL, "20");
    EXPECT(count == 20);
    OK(throng_read_agents(crowd, NULL, positions, NULL, NULL, 20, &count));
    FAILS(throng_spawn(crowd, &(throng_newcomer){.position = positions[0]}, NULL), NULL_POINTER,
          "`agent`");
    OK(throng_read_agents(crowd, NULL, NULL, NULL, NULL, 20, &count));
    FAILS(throng_set_position(crowd, 3, &nowhere), REFUSED, "no walkable ground");
    FAILS(throng_set_key(crowd, 3, "hungre", 1), REFUSED, "`hunger`");
    FAILS(throng_read_minds(crowd, NULL, 20, &count), NULL_POINTER, "`minds`");
    OK(throng_despawn(crowd, 3));
    FAILS(throng_despawn(crowd, 3), STALE_ID, "3");
    FAILS(throng_order(crowd, 99, &positions[0]), STALE_ID, "99");
    throng_buffer names;
    FAILS(throng_names(crowd, 77, &names), REFUSED, "77");
    run(crowd, 1);
    throng_close(crowd);
}

static const char *const HALL = "format = 1\n"
                                "map.file = 'maps/홀.wkt'\n"
                                "[[group]]\n"
                                "positions = [[2, 3]]\n"
                                "target = [18, 3]\n"
                                "speed = 1\n";

static void points_are_in_the_engines_axes(void) {
    const struct {
        const char *options;
        throng_vec3 start, velocity;
    } engines[] = {
        {"{}", {2, 3, 0}, {1, 0, 0}},
        {"{\"axes\": \"unity\"}", {2, 0, 3}, {1, 0, 0}},
        {"{\"axes\": \"unity-gltf\"}", {-2, 0, -3}, {-1, 0, 0}},
        {"{\"axes\": \"Godot\", \"origin\": [10, 1]}", {-8, 0, -2}, {1, 0, 0}},
        {"{\"axes\": \"unreal\"}", {200, -300, 0}, {100, 0, 0}},
    };
    throng_setup *setup;
    throng_simulation *crowd;
    OK(throng_setup_new(&setup));
    add_text(setup, "hall.toml", HALL);
    add_text(setup, "maps/홀.wkt", "\nPOLYGON ((0 0, 20 0, 20 6, oops))");
    FAILS(throng_open_with(setup, "hall.toml", NULL, &crowd), REFUSED, "홀.wkt:2: ");
    add_text(setup, "maps/홀.wkt", "POLYGON ((0 0, 20 0, 20 6, 0 6, 0 0))");
    for (size_t at = 0; at < sizeof engines / sizeof *engines; at++) {
        const float metre = fabsf(engines[at].velocity.x);
        throng_vec3 velocity;
        throng_agent_state state;
        OK(throng_open_with(setup, "hall.toml", engines[at].options, &crowd));
        EXPECT(near(position_of(crowd, 0), engines[at].start, 1e-4f * metre));
        run(crowd, 120);
        OK(throng_read_agent(crowd, 0, NULL, &velocity, &state));
        EXPECT(near(velocity, engines[at].velocity, 0.2f * metre));
        EXPECT(fabsf(state.radius / metre - 0.2f) < 1e-4f && state.group == 0 && state.awake);
        EXPECT(state.status == THRONG_MOVE_STATUS_UNDER_WAY && state.leader == THRONG_NOBODY);
        uint32_t other = spawn_at(crowd, engines[at].start);
        EXPECT(near(position_of(crowd, other), engines[at].start, 1e-4f * metre));
        throng_close(crowd);
    }
    throng_setup_free(setup);
}

/* In Unity's axes: a floor, and a ramp that rises 2 m along z. */
static void a_level_comes_as_arrays(void) {
    const throng_vec3 vertices[] = {{0, 0, 0},  {6, 0, 0},  {0, 0, 10},
                                    {6, 0, 10}, {0, 2, 20}, {6, 2, 20}};
    uint32_t indices[] = {0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5};
    const throng_mesh mesh = {vertices, 6, indices, 12};
    const throng_vec3 top = {2, 1.6f, 18};
    const char *unity = "{\"axes\": \"unity\"}";
    throng_setup *setup;
    throng_simulation *crowd;
    OK(throng_setup_new(&setup));
    OK(throng_setup_add_level(setup, "ramp.obj", &mesh, unity));
    add_text(setup, "ramp.toml",
             "format = 1\nmap = { file = 'ramp.obj', baked = true }\n"
             "[[group]]\npositions = [[5, 0, -2]]");
    for (int way = 0; way < 3; way++) {
        OK(way == 2 ? throng_open_with(setup, "ramp.toml", unity, &crowd)
                    : throng_open_level(&mesh, way == 1, unity, &crowd));
        EXPECT(way < 2 || near(position_of(crowd, 0), (throng_vec3){5, 0, 2}, 0.1f));
        uint32_t walker = spawn_at(crowd, (throng_vec3){2, 0, 2});
        OK(throng_set_destination(crowd, walker, &top));
        run(crowd, 600);
        EXPECT(near(position_of(crowd, walker), top, 0.5f));
        FAILS(throng_set_position(crowd, walker, &(throng_vec3){2, 9, 2}), REFUSED, "(2, 9, 2)");
        throng_close(crowd);
    }
    indices[4] = 6;
    FAILS(throng_open_level(&mesh, true, unity, &crowd), REFUSED, "an index is 6");
    throng_setup_free(setup);
}

typedef struct {
    throng_simulation *crowd;
    int started, completed;
} yard;

static int32_t sense_east(void *user, const throng_view *view) {
    double times;
    (void)user;
    OK(throng_view_parameter(view, "times", &times));
    return (int32_t)lround(view->position.x * times);
}

static int32_t find_shrine(void *user, const throng_view *view, throng_vec3 *point) {
    (void)user;
    *point = (throng_vec3){20, 0, 5 + 10 * (float)view->agent};
    return 1;
}

static void start_kneeling(void *user, const throng_view *view) {
    (void)view;
    ((yard *)user)->started++;
}

static int32_t kneel(void *user, const throng_view *view, float seconds, float *wait) {
    int32_t bell;
    FAILS(throng_tick(((yard *)user)->crowd), IN_CALLBACK, "callback");
    throng_close(((yard *)user)->crowd);
    FAILS(throng_view_key(view, "bel", &bell), REFUSED, "`bell`");
    OK(throng_view_key(view, "bell", &bell));
    *wait = 0.5f;
    return bell && seconds > 1 ? THRONG_PROGRESS_COMPLETE : THRONG_PROGRESS_CONTINUE;
}

static void end_kneeling(void *user, const throng_view *view, int32_t completed) {
    (void)view;
    ((yard *)user)->completed += completed;
}

static throng_setup *yard_setup(yard *state) {
    throng_setup *setup;
    OK(throng_setup_new(&setup));
    OK(throng_setup_add_key_sensor(setup, "east", sense_east, state));
    OK(throng_setup_add_target_sensor(setup, "shrine", find_shrine, state));
    OK(throng_setup_add_action(setup, "kneel", start_kneeling, NULL, kneel, end_kneeling, state));
    return setup;
}

static int count_events(throng_simulation *crowd, int ticks, throng_event_kind kind) {
    throng_event events[64];
    size_t count;
    int found = 0;
    while (ticks--) {
        OK(throng_tick(crowd));
        OK(throng_read_events(crowd, events, 64, &count));
        while (count--)
            found += events[count].kind == kind;
    }
    return found;
}

static void callbacks_drive_a_behaviour_across_a_save(void) {
    const char *unity = "{\"axes\": \"unity\"}";
    yard state = {0};
    throng_setup *setup = yard_setup(&state);
    FAILS(throng_open("bindings/tests/yard.toml", NULL, &state.crowd), REFUSED, "custom kind");
    OK(throng_open_with(setup, "bindings/tests/yard.toml", unity, &state.crowd));
    OK(throng_set_action_events(state.crowd, true));
    EXPECT(count_events(state.crowd, 900, THRONG_EVENT_KIND_ACTION_PERFORMING) == 2);
    EXPECT(state.started == 2 && state.completed == 0);
    EXPECT(near(position_of(state.crowd, 1), (throng_vec3){20, 0, 15}, 1.1f));

    int32_t east;
    throng_mind minds[2];
    size_t count;
    throng_buffer buffer;
    OK(throng_get_key(state.crowd, 1, "east", &east));
    EXPECT(abs(east - 40) <= 2);
    OK(throng_read_minds(state.crowd, minds, 2, &count));
    EXPECT(minds[1].action == 0 && minds[1].phase == THRONG_PHASE_PERFORMING);
    OK(throng_names(state.crowd, THRONG_NAME_LIST_ACTIONS, &buffer));
    EXPECT(buffer.length == 6 && strcmp((char *)buffer.data, "kneel") == 0);
    throng_buffer_free(&buffer);
    OK(throng_explain(state.crowd, 1, false, &buffer));
    EXPECT(strstr((char *)buffer.data, "kneel, performing"));
    throng_buffer_free(&buffer);

    OK(throng_save(state.crowd, &buffer));
    throng_close(state.crowd);
    OK(throng_load(setup, buffer.data, buffer.length, unity, &state.crowd));
    throng_setup_free(setup);
    throng_buffer_free(&buffer);
    throng_buffer_free(&buffer);
    OK(throng_set_key(state.crowd, THRONG_NOBODY, "bell", 1));
    EXPECT(count_events(state.crowd, 60, THRONG_EVENT_KIND_GOAL_COMPLETED) == 2);
    EXPECT(state.completed == 2);
    throng_close(state.crowd);
}

static void the_game_changes_the_world(void) {
    yard state = {0};
    throng_setup *setup = yard_setup(&state);
    OK(throng_open_with(setup, "bindings/tests/yard.toml", "{\"axes\": \"unity\"}", &state.crowd));
    throng_setup_free(setup);
    throng_simulation *crowd = state.crowd;

    const throng_vec3 wall[] = {{8, 0, -1}, {9, 0, -1}, {9, 0, 12}, {8, 0, 12}}, gate = {12, 0, 2};
    float furthest = 0;
    OK(throng_add_obstacle(crowd, "wall", wall, 4));
    OK(throng_order(crowd, 0, &gate));
    for (int tick = 0; tick < 900; tick++) {
        run(crowd, 1);
        furthest = fmaxf(furthest, position_of(crowd, 0).z);
    }
    EXPECT(furthest > 12 && near(position_of(crowd, 0), gate, 0.5f));
    OK(throng_remove_obstacle(crowd, "wall"));
    FAILS(throng_move_obstacle(crowd, "wall", &gate), REFUSED, "wall");
    OK(throng_hand_back(crowd, 0));
    run(crowd, 450);
    EXPECT(near(position_of(crowd, 0), (throng_vec3){20, 0, 5}, 1.1f));

    const throng_vec3 here = {5, 0, 15}, there = {25, 0, 10}, still = {0, 0, 0};
    uint32_t player = spawn_at(crowd, here), index, found, coin;
    OK(throng_move_body(crowd, player, &there, &still));
    run(crowd, 1);
    EXPECT(near(position_of(crowd, player), there, 1e-3f));

    throng_place place;
    throng_item item;
    size_t count;
    const throng_new_place stall = {
        .kind = "stall", .name = "Tea", .slots = &here, .slot_count = 1};
    OK(throng_add_place(crowd, &stall, &index));
    OK(throng_find_place(crowd, "Tea", &found));
    OK(throng_move_place(crowd, index, &gate));
    OK(throng_set_place_open(crowd, index, false));
    OK(throng_read_places(crowd, "stall", &place, 1, &count));
    EXPECT(count == 1 && found == index && place.index == index && !place.open);
    EXPECT(near(place.position, gate, 1e-3f));
    OK(throng_remove_place(crowd, index));
    OK(throng_read_places(crowd, NULL, NULL, 0, &count));
    OK(throng_drop_item(crowd, "coin", &here, &coin));
    OK(throng_read_items(crowd, "coin", &item, 1, &count));
    EXPECT(count == 1 && item.id == coin && near(item.position, here, 1e-3f));
    OK(throng_remove_item(crowd, coin));
    OK(throng_read_items(crowd, NULL, NULL, 0, &count));
    throng_close(crowd);
}

static void vehicles_drive_the_way_that_they_face(void) {
    throng_simulation *city;
    throng_vehicle before[30], after[30];
    throng_summary summary;
    size_t count;
    int moving = 0;
    OK(throng_open("city", "{\"agents\": 50, \"vehicles\": 30, \"axes\": \"unreal\"}", &city));
    run(city, 150);
    OK(throng_read_summary(city, &summary));
    FAILS(throng_read_vehicles(city, before, 1, &count), TOO_SMALL, "`capacity` is 1");
    OK(throng_read_vehicles(city, before, summary.most_vehicles, &count));
    run(city, 1);
    OK(throng_read_vehicles(city, after, 30, &count));
    EXPECT(summary.most_vehicles == 30);
    for (size_t at = 0; at < count; at++) {
        const throng_vehicle was = before[at], is = after[at];
        const float step = is.speed * summary.dt;
        const throng_vec3 ahead = {was.position.x + is.forward.x * step,
                                   was.position.y + is.forward.y * step, 0};
        EXPECT(is.length > 400 && is.length < 900);
        moving += is.id == was.id && step > 10 && near(is.position, ahead, 0.2f * step);
    }
    EXPECT(moving >= 5);
    throng_close(city);
}

static void hear(void *user, const char *stage, double share) {
    EXPECT(*stage && share >= 0 && share <= 1);
    ++*(int *)user;
}

static void measure(const char *path) {
    const char *method = "{\"budgets_ms\": [0.1], \"warm_up\": 1, \"seconds\": 1, \"replays\": 1,"
                         " \"soak_seconds\": 0.5, \"device_name\": \"Test phone\"}";
    throng_buffer results;
    int heard = 0;
    FAILS(throng_measure(NULL, "town", NULL, "{\"budgets_ms\": [0]}", NULL, NULL, &results),
          REFUSED, "`budgets_ms`");
    OK(throng_measure(NULL, "orchard", NULL, method, hear, &heard, &results));
    EXPECT(heard > 0);
    write_file(path, &results);
}

static void pass(const char *from, const char *to) {
    static uint8_t bytes[1 << 24];
    FILE *file = fopen(from, "rb");
    EXPECT(file);
    throng_simulation *crowd;
    throng_buffer saved;
    OK(throng_load(NULL, bytes, fread(bytes, 1, sizeof bytes, file), NULL, &crowd));
    fclose(file);
    run(crowd, 60);
    OK(throng_save(crowd, &saved));
    write_file(to, &saved);
    throng_close(crowd);
}

int main(int count, char **words) {
    if (count == 3 && strcmp(words[1], "measure") == 0) {
        measure(words[2]);
    } else if (count == 4 && strcmp(words[1], "pass") == 0) {
        pass(words[2], words[3]);
    } else {
        EXPECT(count == 1);
        one_thread_starts_none();
        mistakes_give_a_status_and_a_message();
        points_are_in_the_engines_axes();
        a_level_comes_as_arrays();
        callbacks_drive_a_behaviour_across_a_save();
        the_game_changes_the_world();
        vehicles_drive_the_way_that_they_face();
        golden_hashes_hold();
        puts("C: every promise holds");
    }
    return 0;
}
