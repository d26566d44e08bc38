<script lang="ts">
  import { hostCost } from '../lib/modes'
</script>

<span class="tag bad" title={hostCost}>Not isolated</span>
