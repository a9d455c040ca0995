// A level from arrays, in Unreal's axes: centimetres, with z up. People walk up a ramp and leave.
// It uses no exceptions, which Unreal turns off, and no file reader.

#include "throng.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

namespace {

using Crowd = std::unique_ptr<throng_simulation, decltype(&throng_close)>;

void check(int32_t status) {
    if (status != THRONG_STATUS_OK) {
        std::fprintf(stderr, "%s\n", throng_last_error());
        std::exit(1);
    }
}

Crowd open_ramp() {
    const std::vector<throng_vec3> vertices{{0, 0, 0},      {0, 800, 0},    {1000, 0, 0},
                                            {1000, 800, 0}, {2500, 0, 300}, {2500, 800, 300}};
    const std::vector<uint32_t> indices{0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5};
    const throng_mesh mesh{vertices.data(), vertices.size(), indices.data(), indices.size()};
    throng_simulation *opened = nullptr;
    check(throng_open_level(&mesh, true, R"({"axes": "unreal"})", &opened));
    return {opened, throng_close};
}

} // namespace

int main() {
    constexpr size_t people = 7;
    const Crowd crowd = open_ramp();
    for (size_t person = 0; person < people; person++) {
        const float across = 100.0f * static_cast<float>(person + 1);
        const throng_newcomer newcomer{{100, across, 0}, 0, 0, nullptr, 0};
        const throng_vec3 top{2400, across, 280};
        uint32_t agent = 0;
        check(throng_spawn(crowd.get(), &newcomer, &agent));
        check(throng_set_destination(crowd.get(), agent, &top));
    }

    std::vector<throng_vec3> positions(people);
    std::vector<throng_event> events(64);
    size_t present = people;
    float highest = 0;
    for (int frame = 0; frame < 3600 && present > 0; frame++) {
        size_t heard = 0;
        check(throng_advance(crowd.get(), 1.0f / 60, nullptr));
        check(throng_read_events(crowd.get(), events.data(), events.size(), &heard));
        for (size_t at = 0; at < heard; at++) {
            if (events[at].kind == THRONG_EVENT_KIND_TRIP_ENDED) {
                check(throng_despawn(crowd.get(), events[at].agent));
            }
        }
        check(throng_read_agents(crowd.get(), nullptr, positions.data(), nullptr, nullptr,
                                 positions.size(), &present));
        for (size_t at = 0; at < present; at++) {
            highest = std::max(highest, positions[at].z);
        }
    }
    std::printf("%zu of %zu climbed to %.0f cm\n", people - present, people, highest);
    return present == 0 && highest > 250 ? 0 : 1;
}
