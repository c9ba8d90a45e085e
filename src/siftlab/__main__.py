from siftlab.cli.main import main

raise SystemExit(main())
