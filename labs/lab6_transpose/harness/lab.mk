lab6_HANDOUT := data/M.txt
