from swordplay.cli import main

raise SystemExit(main())
