import { copyOfSource, INSTALL_LIMIT_MS, installAndRace } from '../support/package.ts';
import { succeed } from '../support/processes.ts';

test(
  'installed from a git URL, it builds itself and serves a race',
  async () => {
    const cwd = await copyOfSource();
    const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
    for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Source']]) await succeed([...git, ...step], { cwd });
    await installAndRace('--allow-git=root', `git+file://${cwd}`);
  },
  INSTALL_LIMIT_MS,
);
