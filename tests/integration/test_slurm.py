"""A real Slurm of one node, on loopback, run from a scratch folder."""

import getpass
import json
import os
import socket
import subprocess
import time

from support import AWKWARD_NAME, PROGRAM, InFolder

SETTINGS = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
TaskProlog={folder}/prolog
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
"""

# On its first try, the second task of the first array finds a file system that takes nothing.
PROLOG = """#!/bin/sh
if [ "$SLURM_ARRAY_TASK_ID" = 1 ] && mkdir {folder}/has-failed; then
  echo export LD_PRELOAD={faults}
  echo export FAULT_DISK_BYTES=9000
fi
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Slurm(InFolder):
    def start(self, *command):
        log = self.enterContext(open(self.folder / f"{command[0]}.log", "w", encoding="utf-8"))
        daemon = subprocess.Popen(
            [f"/usr/sbin/{command[0]}", *command[1:]],
            cwd=self.folder,
            stdout=log,
            stderr=log,
            env=os.environ | self.cluster,
        )
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)

    def wait_until(self, is_so):
        for _ in range(300):
            if is_so():
                return
            time.sleep(0.2)
        self.fail("".join(log.read_text() for log in self.folder.glob("*.log")))

    def setUp(self):
        super().setUp()
        values = {
            "folder": self.folder,
            "user": getpass.getuser(),
            "ports": [free_port(), free_port()],
            "faults": PROGRAM.with_name("test-faults.so"),
        }
        self.cluster = {"SLURM_CONF": str(self.write("slurm.conf", SETTINGS.format(**values)))}
        self.write("prolog", PROLOG.format(**values)).chmod(0o755)
        self.write("munge.key", os.urandom(64).hex()).chmod(0o600)
        self.folder.chmod(0o755)
        self.start(
            "munged",
            "--foreground",
            "--force",
            *[
                f"--{option}={self.folder}/munge.{ending}"
                for option, ending in [
                    ("socket", "socket"),
                    ("key-file", "key"),
                    ("pid-file", "pid"),
                    ("seed-file", "seed"),
                ]
            ],
        )
        self.wait_until((self.folder / "munge.socket").exists)
        self.start("slurmctld", "-D")
        self.start("slurmd", "-D", "-N", "localhost")
        self.wait_until(lambda: "idle" in self.call("sinfo", "-h", "-o", "%t", status=None, **self.cluster))

    def test_a_batch_with_a_failed_task_and_a_bad_scene(self):
        small = {"domain": {"resolution": 64}, "time": {"frames": 12}}
        self.write("my scenes/a.json", small | {"extends": "pool", "name": AWKWARD_NAME})
        self.write("my scenes/b.json", small | {"extends": "rain-loop", "output": {"format": "png", "layout": "atlas"}})
        self.call(PROGRAM, "batch", "my scenes", "-o", "here")
        batch = [PROGRAM, "batch", "my scenes", "-o", "farm %j", "--slurm", "--wait", "--sbatch=--time=5", "--json"]
        report = json.loads(self.call(*batch, "--parts=3", "--threads=1", **self.cluster))
        self.assertEqual(report["tasks"], 6)
        log = (self.folder / "farm %j/.slurm" / f"{report['bake_job']}_1.log").read_text(encoding="utf-8")
        self.assertRegex(log, "(?s)No space left on device.*frames 4 to 7: wrote")
        self.assertEqual(self.call(PROGRAM, "lock", "farm %j"), self.call(PROGRAM, "lock", "here"))

        self.write("my scenes/bad.json", {"extends": "a.json", "boundaries": [{"type": "mask", "file": "absent.png"}]})
        self.write("my scenes/c.json", {"extends": "a.json"})
        self.assertIn("a scene failed on Slurm", self.call(*batch, status=1, **self.cluster))
        self.assertTrue((self.folder / "farm %j/c/manifest.json").exists())
