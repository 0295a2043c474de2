#include "wilt/attacks/demo.h"

namespace wilt {

void measure_demo(Demo& demo, Target& keyed, Target& fixed_seed,
                  const std::function<void(DemoStep)>& measured) {
  Random random(demo.run_seed, "demo");
  const Seed seed = draw_seed(random);
  const Goal goal{demo.setting};
  const Attack& pollute = attack_named("pollute");

  demo.flood = measure_attack(attack_named("flood"), keyed, goal, seed, random);
  const KeyList stored = LiveFilters(keyed, goal, random).contents(demo.flood.plan.inserted);
  demo.flooded_bits =
      located_bits(*keyed.create(demo.setting, seed), stored, demo.flood.layout->bits);
  measured(DemoStep::flood);

  demo.fixed_seed = measure_attack(pollute, fixed_seed, goal, seed, random);
  measured(DemoStep::fixed_seed);

  demo.secret_seed = measure_attack(pollute, keyed, goal, seed, random);
  measured(DemoStep::secret_seed);

  demo.wasted_reads = measure_wasted_reads(fixed_seed, goal, demo.fixed_seed, seed, random);
  demo.with_keyed_tag = measure_with_keyed_tag(pollute, fixed_seed, goal, demo.fixed_seed, random);
}

}  // namespace wilt
