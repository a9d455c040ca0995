/* The built-in mall, in Unity's axes. A player walks down the concourse, and the game supplies the
 * action of browsing a display: a guest looks for ten seconds, or until the player comes close. */

#include "throng.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0f / 60)
#define FRAMES (40 * 60)
#define MOST_AGENTS 256

static const char *const OPTIONS = "{\"agents\": 150, \"axes\": \"unity\", \"lod\": \"distance\","
                                   " \"set\": {\"behaviour.action.browse.custom\": \"look\"}}";

typedef struct {
    throng_vec3 player;
    int looks;
} game_state;

static void check(int32_t status) {
    if (status != THRONG_STATUS_OK) {
        fprintf(stderr, "%s\n", throng_last_error());
        exit(1);
    }
}

static float apart(throng_vec3 a, throng_vec3 b) {
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

static int32_t look(void *user, const throng_view *view, float seconds, float *wait) {
    const game_state *game = user;
    if (apart(view->position, game->player) < 2)
        return THRONG_PROGRESS_STOP;
    *wait = 0.5f;
    return seconds < 10 ? THRONG_PROGRESS_CONTINUE : THRONG_PROGRESS_COMPLETE;
}

static void end_look(void *user, const throng_view *view, int32_t completed) {
    (void)view;
    ((game_state *)user)->looks += completed;
}

int main(void) {
    game_state game = {.player = {10, 0, 24}};
    throng_setup *setup;
    throng_simulation *crowd;
    check(throng_setup_new(&setup));
    check(throng_setup_add_action(setup, "look", NULL, NULL, look, end_look, &game));
    check(throng_open_with(setup, "mall", OPTIONS, &crowd));
    throng_setup_free(setup);

    const throng_vec3 velocity = {1.5f, 0, 0};
    uint32_t player;
    check(throng_spawn(crowd, &(throng_newcomer){.position = game.player}, &player));

    throng_vec3 positions[MOST_AGENTS];
    size_t count = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        game.player.x += velocity.x * FRAME_SECONDS;
        check(throng_move_body(crowd, player, &game.player, &velocity));
        check(throng_set_viewers(crowd, &(throng_viewer){.position = game.player}, 1));
        check(throng_advance(crowd, FRAME_SECONDS, NULL));
        /* A game would draw these. */
        check(throng_read_agents(crowd, NULL, positions, NULL, NULL, MOST_AGENTS, &count));
    }

    size_t upstairs = 0;
    for (size_t at = 0; at < count; at++)
        upstairs += positions[at].y > 4;
    printf("%zu people, %zu of them upstairs; %d looked at a display\n", count, upstairs,
           game.looks);

    throng_buffer why;
    check(throng_explain(crowd, 0, false, &why));
    puts((const char *)why.data);
    throng_buffer_free(&why);
    throng_close(crowd);
    return game.looks > 0 && upstairs > 0 ? 0 : 1;
}
