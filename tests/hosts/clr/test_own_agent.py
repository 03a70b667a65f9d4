"""Our .NET agent, loaded as a foreign binary, passes `check` however it is set up."""
from harness import main
from strangers import HostCase


class OwnAgent(HostCase):
    def test_with_each_strategy(self):
        for strategy in ("side-table", "side-sorted", "side-hash", "side-shadow", "header-tag",
                         "header-id", "weak-handle", "sampled", "priority", "old-object"):
            self.assert_agent_passes(HEAPLAB_STRATEGY=strategy)
        for strategy in ("snapshot", "none"):
            self.assert_agent_passes("NOT checked", HEAPLAB_STRATEGY=strategy)

    def test_with_each_thing_that_it_can_record(self):
        for settings in ("side.ranges=callbacks", "record.verify=1", "record.stacks=1",
                         "record.graph=1"):
            self.assert_agent_passes(HEAPLAB_SET=settings)
        self.assert_agent_passes(HEAPLAB_STRATEGY="sampled", HEAPLAB_SET="sample.interval=100k")
        self.assert_agent_passes(HEAPLAB_CALLS="Program")


main()
