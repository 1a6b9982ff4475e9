return recipe { extends = "set-nx-px-wait", acks = 0 }
